"""A stand-in for the Hub on loopback, which the real client talks to."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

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
LIMIT = {"RateLimit": '"resolvers";r=0;t=241'}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers.get("Authorization")))
        path = self.path.partition("?")[0]
        repo = path.removeprefix("/api/models").split("/")[2]
        listing = path.startswith("/api/")
        # The Hub lists a gated repo's files to anyone.
        if repo in REFUSALS and not (repo == "gated" and listing):
            status, code = REFUSALS[repo]
            return self.answer(status, b"{}", {"X-Error-Code": code, **LIMIT})
        if repo == "disabled":
            return self.answer(
                403, b"{}", {"X-Error-Message": "Access to this resource is disabled."}
            )
        if repo in self.server.folders:
            return self.folder(self.server.folders[repo], repo, listing, path)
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

    def folder(self, folder, repo, listing, path):
        """A repo with a folder's files. One named `whole` takes no range requests, and
        `mirror` lists no sizes."""
        if listing:
            siblings = [
                {
                    "rfilename": file.relative_to(folder).as_posix(),
                    "size": None if repo == "mirror" else file.stat().st_size,
                }
                for file in folder.rglob("*")
                if file.is_file()
            ]
            info = {"id": f"fake/{repo}", "sha": COMMIT, "siblings": siblings}
            return self.answer(200, json.dumps(info).encode(), {})
        name = unquote(path.split("/", 5)[5])
        if name in self.server.failing:
            return self.answer(self.server.failing[name], b"{}", LIMIT)
        if self.command == "HEAD":
            self.send_response(200)
            self.send_header("Content-Length", (folder / name).stat().st_size)
            return self.end_headers()
        asked = self.headers.get("Range")
        first, last = map(int, asked.removeprefix("bytes=").split("-")) if asked else (0, -2)
        with (folder / name).open("rb") as stream:
            stream.seek(first)
            data = stream.read(last + 1 - first)
        self.server.sent += len(data)
        return self.answer(206 if asked and repo != "whole" else 200, data, {})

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
    server.requests, server.folders, server.failing, server.sent = [], {}, {}, 0
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    return server
