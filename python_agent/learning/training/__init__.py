"""A run of each policy, stage by stage: warm start, PPO, export."""
