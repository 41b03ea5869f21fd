"""Asset packs: made-up ones for a dresser to learn on, and the measure of a dresser."""
