"""Who is calling, and what they may see: keys with roles, and short-lived tokens for one customer."""
