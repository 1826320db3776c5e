"""What follows from finished matches: results, ratings, profiles and leaderboards."""
