"""Ranks the sites and histologies that a tumour may have."""
