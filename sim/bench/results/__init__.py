"""What the bench shows of a design. Every figure is the answer to one of the games' questions."""
