"""The HTTP server: /annotate, and INCEpTION's external recommender."""
