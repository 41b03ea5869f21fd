"""`towerforge bench`: our speed beside the stock tools', on the same work."""
