"""Campaigns: reading one's description, making its levels, and its report."""
