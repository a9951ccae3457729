"""A row's score and status.

`result` puts them together. `notation` reads a score in one cell, and `statuses` a status. `notes` reads what
free text says of a score, `called_off` whether it counts, and `shoot_outs` who won on penalties.
"""
