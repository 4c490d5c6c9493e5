"""Cases as a table that a person edits: writing it, reading it back, and telling which cells were edited."""
