"""Tables of notes: CSV, JSON Lines, Parquet and Excel."""
