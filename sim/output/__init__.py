"""Results for people and for other programs: rounded tables, and exported files."""
