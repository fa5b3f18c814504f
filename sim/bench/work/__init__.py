"""A design's files, and the changes that are not yet saved in them."""
