"""The sockets of players and spectators."""
