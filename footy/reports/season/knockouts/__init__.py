"""A season's knockout rounds: the ties that are known, and who may fill and win the rest."""
