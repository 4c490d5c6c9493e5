"""Keeps a patient's cases in step with their documents and with the decisions in force."""
