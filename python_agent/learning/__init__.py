"""Environments, rewards, policies and their training."""
