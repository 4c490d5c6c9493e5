"""From words with their places on a page to running text."""
