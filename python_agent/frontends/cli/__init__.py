"""The `towerforge` command. Each module imports heavy libraries only inside its commands."""
