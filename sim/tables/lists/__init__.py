"""Lists on tabs, such as the weapons."""
