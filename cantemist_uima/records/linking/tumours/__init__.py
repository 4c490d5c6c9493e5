"""Decides which names make a case, and which are names of one tumour."""
