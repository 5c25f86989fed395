"""A webhook that keeps what it is sent."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.cli import eventually


class Inbox(ThreadingHTTPServer):
    """While `status` is not 200, it answers with that, and counts the request as refused."""

    def __init__(self, host="127.0.0.1"):
        super().__init__((host, 0), Handler)
        self.address = f"{host}:{self.server_port}"
        self.status = 200
        self.refused = 0
        self.messages = []  # Each is a body, with the request's path added.

    def about(self, name, event):
        return [m for m in self.messages if (m.get("name"), m.get("event")) == (name, event)]

    def await_message(self, name, event):
        return eventually(lambda: self.about(name, event))[0]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = self.server.status
        if status == 200:
            self.server.messages.append({**body, "path": self.path})
        else:
            self.server.refused += 1
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass
