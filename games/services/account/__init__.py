"""What a ban, a block, a sign-out, a merge or a deletion does to a player's matches."""
