"""A scripted HTTP server on 127.0.0.1, for what no real server does on demand."""
import json
import ssl
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    json: object
    connection: int


@dataclass
class Reply:
    body: object = b""  # bytes, or a value to send as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None  # closes the connection after this many bytes of the body
    hang: bool = False  # sends nothing until the server stops


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, dict(self.headers), json.loads(sent) if sent else None,
                          self.client_address[1])
        self.server.requests.append(request)
        reply = self.server.answer(request)
        self.close_connection = reply.hang or reply.cut_at is not None
        if reply.hang:
            self.server.hanging.set()
            self.server.stopping.wait()
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body[:reply.cut_at])

    do_GET = do_POST = do_PATCH = respond

    def log_message(self, *_):
        pass


@contextmanager
def serve(answer, certificate=None):
    """`answer` turns a Request into a Reply. Yields the server, which has `url` and `requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate)
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        server.answer, server.requests = answer, []
        server.hanging, server.stopping = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


def in_turn(*replies):
    """An `answer` that gives each reply once, and then the last for ever."""
    left = list(replies)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]
