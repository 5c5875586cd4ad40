"""Runs the real `hitmath serve` on a free loopback port."""

import os
import re
import subprocess
import sys


class Server:
    def __init__(self, home, *flags):
        self._environment = os.environ | {"HITMATH_HOME": str(home)}
        self._flags, self.port = flags, 0

    def start(self):
        command = [sys.executable, "-m", "hitmath", "serve", "--port", str(self.port), *self._flags]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=self._environment)
        printed = re.search(r"((http://127\.0\.0\.1:(\d+))/\S*)", self._process.stdout.readline())
        if not printed:
            self.kill()
            raise AssertionError("The server printed no link.")
        self.link, self.url, self.port = printed[1], printed[2], int(printed[3])
        return self

    def kill(self):
        self._process.kill()
        self._process.communicate()

    def terminal(self, *words):
        """Run a command on the same fights, and give what it prints."""
        command = [sys.executable, "-m", "hitmath", *words]
        return subprocess.run(command, env=self._environment, check=True, capture_output=True, text=True).stdout

    __enter__ = start

    def __exit__(self, *_):
        self.kill()
