"""Classified: rating × Damage Factor against Toughness."""
