"""Finding and installing the programs that Towerforge runs. `find_*` never downloads; `install_*` may."""
