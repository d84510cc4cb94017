"""The ways in: the command, the API, the console and MCP."""
