"""From findings to a document's tumours, and from documents to a patient's records."""
