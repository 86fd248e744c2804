"""The product as a user starts it: a process of its own, spoken to over loopback."""

import json
import re
import subprocess
import sys
import urllib.request

COMMAND = [sys.executable, "-m", "firmware"]


class Client:
    def __init__(self, link, secret):
        self.link, self.secret = link, secret
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )

    def fetch(self, path, body=None):
        content = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.link}api/{path}", content, {"Content-Type": "application/json"})
        with self._opener.open(request, timeout=120) as response:
            return response.read()

    @property
    def state(self):
        return json.loads(self.fetch("state"))

    def become_host(self):
        self.fetch("host", {"secret": self.secret})

    def does(self, command, version=None, **fields):
        return json.loads(
            self.fetch("commands", {"type": command, "version": version or self.state["version"], **fields})
        )


class Product(Client):
    def __init__(self, *arguments, port=0, **options):
        command = [*COMMAND, *map(str, arguments), "--host", "127.0.0.1", "--port", str(port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
        found = next(filter(None, (re.search(r"(http://\S+:(\d+)/)#host=(\S+)", line) for line in self.process.stdout)))
        super().__init__(found[1], found[3])
        self.host_link, self.port = found[0], int(found[2])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()
            self.process.stdout.close()
