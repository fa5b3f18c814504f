"""The second layer: cells to columns, and what each column is for."""
