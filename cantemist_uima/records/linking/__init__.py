"""Linking the findings of a document into tumours, for the step that stores them and the tables that show them."""
