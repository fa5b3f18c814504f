"""The page. It holds no rule, and gives every name to the browser as text."""
