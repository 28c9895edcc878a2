"""A test case that runs the tenon command, named by the first argument, in an empty folder."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CASES = Path(__file__).resolve().parents[1] / "cases"


def valid_layout_cases() -> list[Path]:
    return sorted(f for f in (CASES / "layout").iterdir() if f.suffix != ".expect" and "_error_" not in f.name)


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory(prefix="tenon ")
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name).resolve()

    def write(self, name: str, text: str) -> Path:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        return file

    def run_program(self, *command: object, status: int = 0) -> str:
        """Returns standard output on success, and otherwise everything that was printed."""
        result = subprocess.run([str(part) for part in command], cwd=self.folder, capture_output=True, check=False)
        everything = (result.stdout + result.stderr).decode(errors="replace")
        self.assertEqual(result.returncode, status, f"{command}\n{everything[-6000:]}")
        return result.stdout.decode() if status == 0 else everything

    def tenon(self, *arguments: object, status: int = 0) -> str:
        return self.run_program(sys.argv[1], *arguments, status=status)


def main() -> None:
    unittest.main(argv=sys.argv[:1])
