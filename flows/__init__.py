"""Prefect flows over footy's steps, and the server and runner that `footy serve` starts for them."""
