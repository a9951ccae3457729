"""Single cells as people write them. Other sources use these too."""
