"""Each reader turns one file into `Reading`s, without looking at any other file."""
