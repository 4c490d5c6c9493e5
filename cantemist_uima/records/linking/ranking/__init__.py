"""Ranks the sites that a tumour may have, and says how sure its histology is."""
