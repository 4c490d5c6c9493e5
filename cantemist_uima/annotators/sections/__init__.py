"""A report's structure: its sections and its specimens."""
