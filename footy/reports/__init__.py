"""What the command line, the Python API and the dashboard show, as DataFrames. Nothing here writes the store.

Each report has a module of its name. `season` holds those that read one season in detail, and `shared` what
they all use.
"""
