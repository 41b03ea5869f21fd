"""The trainer's ways out of a rut."""
