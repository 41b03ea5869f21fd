"""Posed pictures to game assets through a radiance field, and models to posed pictures."""
