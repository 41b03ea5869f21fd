"""Warm start, PPO, and the jobs that string them together."""
