"""Dice, random streams, axes and intervals. Knows no game."""
