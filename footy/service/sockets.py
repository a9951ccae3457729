"""The service's ports."""

import os
import socket

from footy.errors import FootyError


def loopback_listener() -> socket.socket:
    """On a free port. The supervisor keeps it open, so callers wait while its server (re)starts."""
    return socket.create_server(("127.0.0.1", 0))


def address_of(listener: socket.socket) -> str:
    return "http://{}:{}".format(*listener.getsockname())


def check_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown host"
        raise FootyError(
            f"The dashboard cannot listen on port {port} of {host}: {cause}. Choose another with --port."
        ) from None


def dashboard_address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
