"""Tables of the OMOP Common Data Model 5.4."""
