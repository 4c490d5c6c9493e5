"""Whose document it is, and of when: from cells, a report's header, a path or an index table."""
