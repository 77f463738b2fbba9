"""Starts ts-explore and asks it questions as its page does, and reads its offline files."""
import base64
import contextlib
import gzip
import http.client
import json
import re
import signal
import subprocess
import sys
import tempfile
import urllib.parse


class Server:
    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline()
        match = re.fullmatch(r"http://127\.0\.0\.1:(\d+)(/[0-9a-f]{32}/)\n", self.address)
        assert match, self.address
        self.port, self.root = int(match[1]), match[2]
        self.connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def request(self, path, method="GET", headers=None):
        self.connection.request(method, path, headers=headers or {})
        response = self.connection.getresponse()
        return response.status, response.read()

    def once(self, name, **parameters):
        query = urllib.parse.urlencode({k: v for k, v in parameters.items() if v is not None})
        status, body = self.request(f"{self.root}{name}?{query}")
        return status, json.loads(body)

    def settle(self, name, **parameters):
        """The status and the answer, once the work is done."""
        while True:
            status, answer = self.once(name, **parameters)
            if status != 202:
                return status, answer

    def ask(self, name, **parameters):
        status, answer = self.settle(name, **parameters)
        assert status == 200, (name, parameters, status, answer)
        return answer


@contextlib.contextmanager
def serving(*arguments, stdin=subprocess.DEVNULL, says=""):
    """The server must last until it is stopped, and print nothing else but `says`."""
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(["ts-explore", "--no-open", *arguments], stdin=stdin,
                                   stdout=subprocess.PIPE, stderr=errors, text=True)
        try:
            yield Server(process)
        finally:
            process.terminate()
            rest = process.communicate()[0]
            errors.seek(0)
            said = errors.read()
            print(said, end="", file=sys.stderr)
        assert (process.returncode, rest) == (-signal.SIGTERM, ""), (process.returncode, rest)
        lines = [line for line in said.splitlines() if "was cut short" not in line]
        assert says in said and len(lines) == bool(says)


def offline_data(path):
    with open(path, encoding="utf-8") as file:
        packed = re.search(r'<script type="application/gzip" id="data">([^<]*)<', file.read())
    return json.loads(gzip.decompress(base64.b64decode(packed[1], validate=True)))


def rows_of(table):
    """A table of the protocol, which is by column, as a list of dicts."""
    columns = {name: list(zip(*values)) if name == "columns" else values
               for name, values in table.items()}
    assert len({len(values) for values in columns.values()}) == 1
    return [dict(zip(columns, row)) for row in zip(*columns.values())]
