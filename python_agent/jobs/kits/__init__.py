"""From a folder of models to a pack: `towerforge pack init`."""
