"""TLS in front of a plain server on loopback, as an operator would put it."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress

import trustme


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with (
            suppress(OSError),
            self.server.context.wrap_socket(self.request, server_side=True) as client,
            socket.create_connection(("127.0.0.1", self.server.target)) as behind,
        ):
            while True:
                ready = [client] if client.pending() else select.select([client, behind], [], [])[0]
                if not (data := ready[0].recv(65536)):
                    return
                (behind if ready[0] is client else client).sendall(data)


class TlsFront(socketserver.ThreadingTCPServer):
    daemon_threads = True
    block_on_close = False

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), Relay)
        self.target = port
        self.authority = trustme.CA()
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.authority.issue_cert("127.0.0.1").configure_cert(self.context)
        self.url = f"https://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
