import os
import tempfile

# Prefect reads its settings when it is imported, which is before any fixture runs.
_prefect_home = tempfile.TemporaryDirectory()
for _name in [name for name in os.environ if name.startswith("PREFECT_")]:
    del os.environ[_name]
os.environ.update(
    PREFECT_HOME=_prefect_home.name,
    DO_NOT_TRACK="1",
    PREFECT_LOGGING_TO_API_ENABLED="false",  # else the last lines are sent at exit, to a server that is gone
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
)
