"""Differences and searches over scenes: what a point is worth, and how many enemies is fair."""
