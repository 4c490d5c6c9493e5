"""Lymph nodes: how many were examined, and which are involved."""
