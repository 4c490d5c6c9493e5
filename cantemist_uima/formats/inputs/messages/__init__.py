"""HL7 v2 messages with pathology reports (ORU^R01)."""
