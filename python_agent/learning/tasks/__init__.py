"""What a policy is asked to do: briefs and levels for training, and the held-out sets."""
