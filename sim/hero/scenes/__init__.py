"""Scenes: teams of characters, in which the knocked out may wake and rejoin."""
