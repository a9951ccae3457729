"""The web pages. They only read the published store."""
