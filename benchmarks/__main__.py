"""Times footy beside a plain NumPy baseline, in one run: `make bench`."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the `footy` command sets it, before NumPy loads

from benchmarks.speed import main

main()
