"""For the servers that cannot choose a port and tell it."""

import socket


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]
