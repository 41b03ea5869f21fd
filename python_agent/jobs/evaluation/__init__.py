"""A designer measured on the held-out briefs, and beside plain search."""
