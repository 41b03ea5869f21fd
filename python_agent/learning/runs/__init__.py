"""The run folder, and what people watch and read of a run."""
