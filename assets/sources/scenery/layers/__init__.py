"""The three layers of each backdrop, the farthest first. The game does not light them."""
