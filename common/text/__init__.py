"""Users' text: how it is compared, searched and typed, and which language to answer in."""
