"""The latency of POST /v1/nes/suggestions in a real `reactor serve`, with no model.

Each request has a document of 2,000 lines and five context files, and a text that the server has
not seen. The baseline is a request of the same size in which nothing has changed.

    python tests/benchmarks/endpoint.py [LINES_PER_CONTEXT_FILE]
"""

import json
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.service import Worker

REQUESTS = 60
LINES = 2000
CONTEXT_LINES = int(sys.argv[1]) if sys.argv[1:] else 400

FUNCTION = """\
def {name}_{n}(order, rate):
    total_{n} = 0
    for item in order.items:
        if item.count > {n}:
            total_{n} += item.price * rate
    label = "order {n} of {salt}"
    print(label, total_{n})
    return {result}


"""


def module(head, name, lines, salt):
    results = ("round_price(rate)" if n % 20 == 0 else "label" for n in range(lines // 10))
    functions = (
        FUNCTION.format(name=name, n=n, salt=salt, result=result)
        for n, result in enumerate(results)
    )
    return head + "".join(functions)


def request(old, new, salt):
    before = module("def round_price(price):\n    return round(price, 2)\n\n\n", "sum", LINES, salt)
    line = before.count("\n", 0, before.index(old)) + 1
    head = "from prices import round_price\n\n\n"
    body = {
        "documentId": "file:///shop/prices.py",
        "languageId": "python",
        "documentBeforeEdits": before,
        "documentAfterEdits": before.replace(old, new, 1),
        "recentEdit": {"range": {"startLine": line, "endLine": line + 1}, "text": new},
        "xtabHistory": [],
        "contextDocuments": [
            {
                "uri": f"file:///shop/part{n}.py",
                "content": module(head, f"part{n}", CONTEXT_LINES, salt),
                "languageId": "python",
            }
            for n in range(5)
        ],
    }
    return json.dumps(body).encode()


def timed(call, *arguments, **options):
    start = time.perf_counter()
    response = call(*arguments, **options).raise_for_status()
    return 1000 * (time.perf_counter() - start), response


def report(name, times, remark=""):
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"{name:28} median {statistics.median(times):6.1f} ms   p95 {p95:6.1f} ms   {remark}")


def ask_many(client, old, new):
    bodies = [request(old, new, salt) for salt in range(REQUESTS)]
    return [timed(client.post, "/v1/nes/suggestions", content=body) for body in bodies]


CHANGES = {
    "no change (baseline)": ("total_100 = 0", "total_100 = 0"),
    "rename a local": ("total_100 = 0", "amount = 0"),
    "rename across files": ("def round_price", "def round_cost"),
    "add a check": (
        "    total_100 = 0",
        "    if order is None:\n        return\n    total_100 = 0",
    ),
}


def main(client):
    for name, change in CHANGES.items():
        times, responses = zip(*ask_many(client, *change), strict=True)
        report(name, times, f"{len(responses[-1].json()['suggestions'])} suggestions")
    load = threading.Thread(target=ask_many, args=(client, *CHANGES["rename across files"]))
    load.start()
    times = []
    while load.is_alive():
        times.append(timed(client.get, "/healthz")[0])
        time.sleep(0.01)
    report("/healthz under that load", times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        worker = Worker(HOME=home)
        try:
            main(worker.client)
        finally:
            worker.kill()
