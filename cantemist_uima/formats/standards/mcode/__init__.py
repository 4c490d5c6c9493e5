"""FHIR R4 bundles by mCODE 4.0.0."""
