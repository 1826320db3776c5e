"""Before a match starts: seating, challenges, rematches and quick matches."""
