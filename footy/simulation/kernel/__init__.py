"""The simulator's inner loops. `compiled` shows the order of a run, and `layout` the arrays.

They work on a block of runs at once, one run in each lane, laid out [team or match, lane]. They are free of
branches within a row, so that the compiler turns them into vector instructions. They are plain Python, which
`compiled` hands to Numba; `ranking` also runs as it is, on the one lane of a real table.

Indices are cast to unsigned types, which spares Numba its check for negative ones.
"""
