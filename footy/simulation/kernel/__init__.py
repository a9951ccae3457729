"""The simulator's inner loops. `compiled` shows the order of a run, and `layout` the arrays.

Runs are played in blocks. Each run of a block is a *lane*: one column of arrays laid out [team or match,
lane]. Loops over lanes have no branches, so that they compile to vector instructions, and cast indices to
unsigned types, which spares Numba its check for negative ones. A call copies the header of every array in
its arguments, so frequent calls take few. The functions are plain Python, which `compiled` hands to Numba;
`ranking` and `tiebreaks` also run uncompiled, on the one lane of a real table.
"""
