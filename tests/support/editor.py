"""A small editor that speaks Copilot's next-edit protocol. It shares no code with the server."""

import itertools
import json
import re
import subprocess
import sys
import threading

SERVER = [sys.executable, "-m", "reactor", "lsp", "--stdio"]


def framed(**fields):
    body = json.dumps({"jsonrpc": "2.0", **fields}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def position(text, offset):
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(_utf16(lines[-1])) // 2}


def offset(text, position):
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    start = starts[position["line"]]
    before = _utf16(text[start:])[: 2 * position["character"]]
    return start + len(before.decode("utf-16-le", "surrogatepass"))


def _utf16(text):
    return text.encode("utf-16-le", "surrogatepass")


class Editor:
    """Keeps buffers, and tells `write` about them."""

    def __init__(self, write):
        self.write = write
        self.texts, self.versions, self.cursors = {}, {}, {}
        self._ids = itertools.count(1)

    def notify(self, method, params=None):
        self.write(framed(method=method, params=params))

    def request(self, method, params=None):
        request = next(self._ids)
        self.write(framed(id=request, method=method, params=params))
        return request

    def open(self, uri, text, language="python"):
        self.texts[uri], self.versions[uri], self.cursors[uri] = text, 0, 0
        item = {"uri": uri, "languageId": language, "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def change(self, uri, *replacements):
        """Send one batch of `(start, end, text)`, each made on the result of the one before."""
        changes = []
        for start, end, new in replacements:
            text = self.texts[uri]
            span = {"start": position(text, start), "end": position(text, end)}
            changes.append({"range": span, "text": new})
            self.texts[uri], self.cursors[uri] = text[:start] + new + text[end:], start + len(new)
        self.versions[uri] += 3
        params = {"textDocument": self.identify(uri), "contentChanges": changes}
        self.notify("textDocument/didChange", params)

    def replace(self, uri, old, new):
        start = self.texts[uri].index(old)
        self.change(uri, (start, start + len(old), new))

    def ask(self, uri, explicit=True):
        params = {
            "textDocument": self.identify(uri),
            "position": position(self.texts[uri], self.cursors[uri]),
            "context": {"triggerKind": 1 if explicit else 2},
        }
        return self.request("textDocument/copilotInlineEdit", params)

    def accept(self, edit):
        uri, span = edit["textDocument"]["uri"], edit["range"]
        assert edit["textDocument"] == self.identify(uri)
        text = self.texts[uri]
        self.change(uri, (offset(text, span["start"]), offset(text, span["end"]), edit["text"]))
        return self.request("workspace/executeCommand", edit["command"])

    def identify(self, uri):
        return {"uri": uri, "version": self.versions[uri]}


class PipedEditor(Editor):
    """An editor with the server in a process of its own. Use it in a `with` block."""

    def __init__(self, command=SERVER, seconds=60):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        self._watchdog = threading.Timer(seconds, self.process.kill)
        self.unread = {}
        super().__init__(self._write)

    def __enter__(self):
        self._watchdog.start()
        return self

    def __exit__(self, *failure):
        self._watchdog.cancel()
        self.process.kill()
        self.process.__exit__(*failure)

    def reply(self, request):
        """Wait for the reply to a request, or for a method. Fails on what is not protocol."""
        output = self.process.stdout
        while request not in self.unread:
            line = output.readline()
            header = re.fullmatch(rb"Content-Length: (\d+)\r\n", line)
            assert header and output.readline() == b"\r\n", f"not a header: {line!r}"
            message = json.loads(output.read(int(header[1])))
            self.unread[message.get("method") or message["id"]] = message
        return self.unread.pop(request)

    def _write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()
