"""An HTTP front for Ray's dashboard that spoils answers on request."""

import contextlib
import http.client
import socket
import struct
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextlib.contextmanager
def serving(server, tls=None):
    """Runs `server` in the background, behind the TLS context `tls` if there is one."""
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    with server:
        try:
            yield server
        finally:
            server.shutdown()


class FaultProxy(ThreadingHTTPServer):
    """Each list of faults loses its first item to each request that it applies to.

    A fault of a submission is "request" or "reply": the half that is lost. A fault of a log is
    (bytes to let through, ending), and the ending is "clean" for a well-formed end of the body,
    "close" for an orderly close without one, or "reset". A fault of a log waits for an answer that
    is long enough for it. Under the path /behind, a client cannot go around the proxy to an agent.
    """

    def __init__(self, ray_port, submit=(), file=(), lost_uploads=()):
        super().__init__(("127.0.0.1", 0), Relay)
        self.ray_port = ray_port
        self.uploads = []  # The size of each.
        self.lost_uploads = lost_uploads  # Which of them, from 1.
        self.faults = {
            "/api/jobs/": list(submit),
            "/api/v0/logs/file": list(file),
        }

    def spoils_upload(self, size):
        self.uploads.append(size)
        return len(self.uploads) in self.lost_uploads

    def pending(self, route):
        return next(faults for path, faults in self.faults.items() if route in path)


class Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.close_connection = True
        self.path = self.path.removeprefix("/behind")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        faults = self.server.faults.get(self.path.partition("?")[0])
        fault = faults[0] if faults else None
        ray = http.client.HTTPConnection("127.0.0.1", self.server.ray_port)
        with contextlib.closing(ray), contextlib.suppress(OSError, http.client.HTTPException):
            if fault != "request":
                ray.request(self.command, self.path, body, dict(self.headers))
                answer = ray.getresponse()
            if fault in ("request", "reply"):
                faults.pop(0)
            elif fault and answer.status == 200:
                is_cut = self.relay(answer, fault[0])
                self.end(faults.pop(0)[1] if is_cut else "clean")
            else:
                self.relay(answer, float("inf"))
                self.end("clean")

    do_POST = do_GET

    def do_PUT(self):
        if self.server.spoils_upload(int(self.headers["Content-Length"])):
            self.close_connection = True
        else:
            self.do_GET()

    def relay(self, answer, limit):
        self.send_response_only(answer.status)
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("Connection", "close")
        self.end_headers()
        while limit and (piece := answer.read1(min(limit, 1 << 16))):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
            limit -= len(piece)
        return not limit

    def end(self, ending):
        if ending == "clean":
            self.wfile.write(b"0\r\n\r\n")
        elif ending == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
