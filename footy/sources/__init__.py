"""One module per source: bytes in, typed records out."""
