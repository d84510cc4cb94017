"""What-ifs that somebody saved under a name, to compare later."""
