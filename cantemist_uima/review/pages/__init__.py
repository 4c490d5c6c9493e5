"""A module for each page, with the routes that it answers."""
