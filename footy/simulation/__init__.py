"""Real and simulated tables and brackets. Only `simulate` loads Numba."""
