"""T, N, M and stage worked out from facts, by UICC's seventh or eighth edition."""
