"""Reads a document's mentions: its names of tumours, its sites, and the words that link them."""
