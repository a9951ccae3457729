"""The steps of a cycle: collect, forecast, score. `footy refresh` and the Prefect flows both call them."""
