"""Which names and usernames a player may choose."""
