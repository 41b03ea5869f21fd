"""PPO and what it is built on, for any network."""
