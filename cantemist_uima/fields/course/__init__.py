"""What the fields of the diagnosis and the course share."""
