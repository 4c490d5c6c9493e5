"""The local web application in which a registry's cases are reviewed."""
