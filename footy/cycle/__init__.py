"""What changes the store.

The steps of a cycle are `collect`, `forecast` and `score`: `refresh` runs them in turn, as the Prefect flows
do. `projecting` is the forecast step's work apart from the store, and `tables` keeps the stored tables
current. `importing` and `naming` take a user's files and names. Only `refresh` publishes; the others leave
that to their caller.
"""
