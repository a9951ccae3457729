"""`footy serve`: the supervisor of Prefect and the dashboard, and what it reports."""
