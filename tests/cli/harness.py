"""Runs the tenon command, which $TENON names, in a fresh folder for each test."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

TENON = str(Path(os.environ["TENON"]).resolve())
CASES = Path(__file__).resolve().parent.parent / "cases"


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        """Takes bytes, text, or a value to write as JSON. Returns the name."""
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def call(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.run([TENON, *map(str, arguments)], cwd=self.folder, timeout=60, **options)

    def accepted(self, *arguments):
        """Returns standard output, as bytes."""
        done = self.call(*arguments)
        self.assertEqual(done.returncode, 0, done.stderr.decode())
        return done.stdout

    def refused(self, arguments, *words, **options):
        done = self.call(*arguments, **options)
        said = done.stderr.decode()
        self.assertEqual(done.returncode, 1, said)
        for word in words:
            self.assertIn(word, said)
