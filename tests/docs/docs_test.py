"""Runs the manual: `docs_test.py TENON PAGE_PROGRAM...`."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from pages import blocks_of, write_files

ROOT = Path(__file__).resolve().parents[2]
TENON = Path(sys.argv[1])
PROGRAMS = {Path(program).stem.removeprefix("page_"): program for program in sys.argv[2:]}
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
IDS = re.findall(r"^TENON_ID\((\w+)\)", (ROOT / "include/tenon/base/diagnostic_ids.inc").read_text(), re.MULTILINE)


class Manual(unittest.TestCase):
    def expect_status(self, status, command, folder):
        path = f"{TENON.parent}{os.pathsep}{os.environ['PATH']}"
        result = subprocess.run(command, shell=isinstance(command, str), cwd=folder, env={**os.environ, "PATH": path},
                                capture_output=True, text=True, errors="replace", timeout=120, check=False)
        self.assertEqual(result.returncode, status, f"{command}\n{result.stderr}")

    def test_every_page_runs(self):
        for page in PAGES:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                blocks = blocks_of(page)
                write_files(page, Path(folder))
                script = "".join(block.text for block in blocks if block.language == "sh")
                for line in script.replace("\\\n", " ").splitlines():
                    if line.startswith(("tenon ", "glslangValidator ")):
                        self.expect_status(1 if line.endswith("# fails") else 0, line, folder)
                if any(block.language == "cpp" for block in blocks):
                    self.expect_status(0, [PROGRAMS[page.stem]], folder)

    def test_every_link_leads_to_a_file(self):
        broken = []
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
            links = re.findall(r"\]\(([^)#:\s]+)(?:#[^)]*)?\)", prose)
            broken += [f"{page.name}: {link}" for link in links if not (page.parent / link).exists()]
        self.assertEqual(broken, [])

    def test_every_public_type_is_in_a_compiled_example(self):
        code = "".join(block.text for page in PAGES for block in blocks_of(page) if block.language == "cpp")
        shown = set(re.findall(r"\w+", code))
        shown |= {"FieldsTag", "RuleTraits", "StructCursor", "UniformCursor"}  # Only tenon's own inline code names these.
        types = set()
        for header in (ROOT / "include").rglob("*.hpp"):
            text = re.sub(r"^namespace detail \{\n.*\n\}\n", "", header.read_text(encoding="utf-8"), flags=re.MULTILINE)
            text = re.sub(r"^namespace (\S*detail) \{.*?// namespace \1$", "", text, flags=re.MULTILINE | re.DOTALL)
            types.update(re.findall(r"^(?:class|struct|enum class) (\w+) [{:]", text, re.MULTILINE))
        self.assertGreater(len(types), 100)
        self.assertEqual(sorted(types - shown), [])

    def test_every_diagnostic_is_explained(self):
        text = (ROOT / "docs/diagnostics.md").read_text(encoding="utf-8")
        entries = set(re.findall(r"^(?:\||#+|-) *`?([a-z]+(?:-[a-z]+)+)", text, re.MULTILINE))
        self.assertEqual([name for name in IDS if name.replace("_", "-") not in entries], [])

    def test_every_diagnostic_is_named_by_a_test(self):
        named = set()
        for file in (ROOT / "tests").rglob("*"):
            if file.suffix in (".cpp", ".hpp"):
                named.update(re.findall(r"\bId::(\w+)", file.read_text(encoding="utf-8", errors="replace")))
            elif file.suffix == ".py":
                printed = re.findall(r"\[([a-z-]+)\]", file.read_text(encoding="utf-8"))
                named.update(name.replace("-", "_") for name in printed)
        self.assertEqual([name for name in IDS if name not in named], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
