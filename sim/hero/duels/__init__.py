"""Two characters fight until one is down: many duels at once, or one told in full."""
