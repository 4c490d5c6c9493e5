"""Records for other systems: CanReg5, the OMOP Common Data Model and mCODE."""
