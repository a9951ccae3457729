"""The pieces for groups and knockout rounds."""
