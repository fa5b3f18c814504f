"""Faults, notices, text and files. Knows no dice."""
