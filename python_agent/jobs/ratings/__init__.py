"""Ratings of levels, and the reward that they teach."""
