"""How well and how fast work that is alike is found."""
