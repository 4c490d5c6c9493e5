"""The tables of a registry file. Documents, the machine's records and people's decisions are kept apart."""
