"""Pages of pictures that a job leaves in its folder."""
