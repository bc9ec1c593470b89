"""An HTTP server with a thread for each connection, which prints its port.

upstream.py [BACKLOG]     with a backlog, it serves one connection at a time
"""

import contextlib
import socket
import sys
import threading
import time

SECONDS = 0.4


def slow_upstream():
    time.sleep(SECONDS)


def serve(connection):
    with connection, contextlib.suppress(ConnectionError):
        while question := connection.recv(4096):
            if b"slow" in question.split(b"\r")[0]:
                slow_upstream()
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")
            if b"HTTP/1.0" in question:
                break


backlog = [int(word) for word in sys.argv[1:]]
listener = socket.create_server(("127.0.0.1", 0), backlog=backlog[0] if backlog else 128)
print(listener.getsockname()[1], flush=True)
while True:
    accepted, _ = listener.accept()
    if backlog:
        serve(accepted)
    else:
        threading.Thread(target=serve, args=[accepted], daemon=True).start()
