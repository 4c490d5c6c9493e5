"""The plain text of RTF, HTML, Word and PDF."""
