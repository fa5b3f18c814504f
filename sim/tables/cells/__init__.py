"""The first layer: bytes to cells, and what one cell holds."""
