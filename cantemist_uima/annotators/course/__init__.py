"""Who the patient is, when and how a tumour was diagnosed, how it was treated and what followed."""
