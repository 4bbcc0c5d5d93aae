"""A stand-in for the Hub on loopback, which the real client talks to."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from explorer.loading.catalogue import BUILT_IN_FOLDER

COMMIT = "a" * 40
FILES = {
    "tokenizer.json": (BUILT_IN_FOLDER / "demo-byte-bpe/tokenizer.json").read_bytes(),
    "model.safetensors": b"weights",
}
REFUSALS = {
    "gated": (403, "GatedRepo"),
    "missing": (404, "RepoNotFound"),
    "branchless": (404, "RevisionNotFound"),
    "private": (401, "RepoNotFound"),
    "limited": (429, ""),
    "broken": (503, ""),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers.get("Authorization")))
        path = self.path.partition("?")[0]
        repo = path.removeprefix("/api/models").split("/")[2]
        listing = path.startswith("/api/")
        # The Hub lists a gated repo's files to anyone.
        if repo in REFUSALS and not (repo == "gated" and listing):
            status, code = REFUSALS[repo]
            return self.answer(status, b"{}", {"X-Error-Code": code})
        if repo == "disabled":
            return self.answer(
                403, b"{}", {"X-Error-Message": "Access to this resource is disabled."}
            )
        if repo in self.server.archives:
            return self.archive(repo, listing)
        if listing:
            scale = 10**6 if repo == "huge" else 1
            names = ["model.safetensors"] if repo == "weights" else FILES
            siblings = [{"rfilename": name, "size": len(FILES[name]) * scale} for name in names]
            info = {"id": f"fake/{repo}", "sha": COMMIT, "siblings": siblings}
            return self.answer(200, json.dumps(info).encode(), {})
        data = FILES[path.rpartition("/")[2]]
        headers = {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(data).hexdigest()}
        return self.answer(200, data, headers, sent=100 if repo == "cut" else None)

    do_HEAD = do_GET

    def archive(self, repo, listing):
        """A repo with only a `.nemo`. One named `whole` takes no range requests."""
        path = self.server.archives[repo]
        if listing:
            siblings = [{"rfilename": path.name, "size": path.stat().st_size}]
            info = {"id": f"fake/{repo}", "sha": COMMIT, "siblings": siblings}
            return self.answer(200, json.dumps(info).encode(), {})
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        with path.open("rb") as stream:
            stream.seek(first)
            data = stream.read(last + 1 - first)
        self.server.archive_bytes += len(data)
        return self.answer(200 if repo == "whole" else 206, data, {})

    def answer(self, status, body, headers, sent=None):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass


def start():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.archives, server.archive_bytes = [], {}, 0
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    return server
