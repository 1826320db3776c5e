"""Friends, blocks, reports, bans and finding other players."""
