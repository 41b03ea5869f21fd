"""Work on levels that exist: explaining, balancing and retuning them."""
