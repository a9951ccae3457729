"""The simulator's inner loops.

They work on a block of runs at once, laid out [team or match, lane], and are free of branches within a
row, so that the compiler turns them into vector instructions. They are plain Python, which `compiled`
hands to Numba; `ranking` also runs as it is, on the one lane of a real table.
"""
