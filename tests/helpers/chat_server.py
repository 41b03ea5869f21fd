import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Completions(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append((self.path, self.headers["Authorization"], request))
        answer = self.server.answer(request)
        if isinstance(answer, str):
            answer = 200, [json.dumps({"choices": [{"message": {"content": answer}}]}).encode()]
        self.send_response(answer[0])
        self.send_header("Location", f"{self.server.address}/elsewhere")
        self.end_headers()
        self.wfile.writelines(answer[1])

    def log_message(self, *_):
        pass


@pytest.fixture
def chat_server(monkeypatch):
    """A stand-in for an OpenAI-compatible API. Its `answer` gives a text, or a status and a body."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Completions) as server:
        server.asked, server.address = [], f"http://127.0.0.1:{server.server_port}/v1"
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
