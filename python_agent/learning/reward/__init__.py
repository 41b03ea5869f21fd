"""What a written level is worth to the designer."""
