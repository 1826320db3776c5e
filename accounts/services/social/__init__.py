"""Friends, blocks, reports and finding other players."""
