"""Outside maps as level programs."""
