"""Combining several steps into final mentions."""
