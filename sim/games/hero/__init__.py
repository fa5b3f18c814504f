"""HERO: STUN and BODY through defenses."""
