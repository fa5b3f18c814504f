"""Scenes: sides of characters, fighting round by round."""
