"""What the fields of extent and of the derived stage share: when and how each finding was made."""
