"""A language server that publishes "teh" as a fault, and notes all that it is sent.

Run it with a folder. While a file `die` or `hang` is there, it does so when asked for fixes. With
`busy` it refuses, and with `flood` it stops reading.
"""

import json
import os
import re
import signal
import sys
from pathlib import Path

from reactor.jsonrpc import ErrorResponse, Failure, Notification, Parser, Request, Response, frame

FOLDER = Path(sys.argv[1])
CAPABILITIES = os.environ.get("SPELLER_CAPABILITIES", '{"codeActionProvider": true}')


def send(message):
    sys.stdout.buffer.write(frame(message))
    sys.stdout.buffer.flush()


def publish(document, text):
    faults = [
        {"range": {"start": at(n, typo.start()), "end": at(n, typo.end())}, "message": "typo"}
        for n, line in enumerate(text.split("\n"))
        for typo in re.finditer("teh", line)
    ]
    for version, found in (document["version"] - 1, []), (document["version"], faults):
        params = {"uri": document["uri"], "version": version, "diagnostics": found}
        send(Notification("textDocument/publishDiagnostics", params))


def at(line, character):
    return {"line": line, "character": character}


def actions(params):
    if (FOLDER / "die").exists():
        sys.exit("out of memory")
    while (FOLDER / "flood").exists():
        send(Request(1, "workspace/configuration", {"items": [{}] * 50}))
    if (FOLDER / "hang").exists():
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        (FOLDER / "hanging").touch()
        signal.pause()
    uri, edits = params["textDocument"]["uri"], [{"range": params["range"], "newText": "the"}]
    return [
        {"title": "Run a command", "command": "spell"},
        {"title": "Malformed", "edit": {"changes": {uri: [{"range": 1}]}}},
        {"title": "Elsewhere", "edit": {"changes": {"file:///other.txt": edits}}},
        {"title": "Write the", "kind": "quickfix", "edit": {"changes": {uri: edits}}},
    ]


parser = Parser()
while data := sys.stdin.buffer.read1():
    for message in parser.feed(data):
        if isinstance(message, Response | ErrorResponse):
            (FOLDER / f"answer-{message.id}").write_bytes(frame(message))
            continue
        params = message.params
        with (FOLDER / "log").open("a") as log:
            keys = [name for name in os.environ if name.startswith("REACTOR_")]
            print(json.dumps([os.getpid(), message.method, params, keys]), file=log)
        match message.method:
            case "initialize":
                send(Request(message.id, "workspace/configuration", {"items": [{}]}))
                send(Request("odd", "$/unheardOf"))
                send(Response(message.id, {"capabilities": json.loads(CAPABILITIES)}))
            case "shutdown":
                send(Response(message.id, None))
            case "exit":
                sys.exit()
            case "textDocument/codeAction" if (FOLDER / "busy").exists():
                send(ErrorResponse(message.id, Failure(-32801, "content modified")))
            case "textDocument/didOpen":
                publish(params["textDocument"], params["textDocument"]["text"])
            case "textDocument/didChange":
                publish(params["textDocument"], params["contentChanges"][0]["text"])
            case "textDocument/codeAction":
                send(Response(message.id, actions(params)))
