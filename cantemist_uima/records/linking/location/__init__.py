"""Finds a tumour's subsite and side."""
