"""BRAT standoff: spans in `T` lines, codes and values in their notes, and their status in attributes."""
