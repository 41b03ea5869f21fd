"""Briefs, what it means to meet one, and levels as files."""
