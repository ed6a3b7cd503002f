"""A plain file server on loopback: no compression, no special headers, the site in a sub-path."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

SUB_PATH = "courses/data mining"


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def copyfile(self, source, target):
        content = source.read()
        self.server.sent.append((self.path, len(content)))
        target.write(content)


@contextmanager
def hosting(folder):
    """Serves ``folder``. The server's ``url`` is that of SUB_PATH, and ``sent`` lists its files."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as host:
        host.url = f"http://127.0.0.1:{host.server_port}/{SUB_PATH.replace(' ', '%20')}"
        host.sent = []
        host.handle_error = lambda *_: None  # a browser may leave in mid-download
        host.socket.listen(128)
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
