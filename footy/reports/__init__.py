"""What the command line, the Python API and the dashboard show, as DataFrames. Nothing here writes the store.

Each report has a module of its name. They share `selection`, which finds the evidence that was asked for,
`given`, which reads supposed results, and `text`, which words chances and writes CSV.
"""
