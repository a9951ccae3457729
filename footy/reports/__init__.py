"""What the command line, the Python API and the dashboard show, as DataFrames."""
