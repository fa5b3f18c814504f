"""The third layer: columns to the rows of a location table."""
