"""The rules, as pure functions over arrays. Knows no design, file or frame."""
