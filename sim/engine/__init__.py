"""Dice, random streams, intervals and questions. Knows no game."""
