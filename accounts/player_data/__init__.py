"""What apps and a studio's server keep for a player: settings, skins, progress and rewards."""
