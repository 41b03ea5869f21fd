"""A population-based search over the learning rate and the reward's weights."""
