"""Reads the code in a page of the manual. `pages.py PAGE OUT.cpp` joins its `cpp` blocks into one program, and
`pages.py PAGE FOLDER` writes the blocks whose first line names a file.
"""

import json
import re
import sys
from pathlib import Path
from typing import NamedTuple

PRELUDE = """#undef NDEBUG
#include <cassert>
#include <iostream>
#include <vector>

#include <tenon/tenon.hpp>
"""


class Block(NamedTuple):
    language: str
    line: int
    text: str


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    fenced = re.finditer(r"^```(\w*)[^\n]*\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return [Block(match[1], text.count("\n", 0, match.start(2)) + 1, match[2]) for match in fenced]


def write_files(page: Path, folder: Path) -> None:
    for block in blocks_of(page):
        named = re.match(r"(?://|#|<!--) ([\w./-]+\.\w+)(?: -->)?\n", block.text)
        if named:
            file = folder / named[1]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(block.text[named.end():], encoding="utf-8")


def program_of(page: Path) -> str:
    """A block that starts with an include or a declaration goes at file scope, and the others inside main()."""
    outside, inside = "", ""
    for block in blocks_of(page):
        if block.language != "cpp":
            continue
        code = f"#line {block.line} {json.dumps(page.as_posix(), ensure_ascii=False)}\n{block.text}"
        if re.match(r"(\s*//.*\n)*\s*(#include|struct|template|namespace)\b", block.text):
            outside += code
        else:
            inside += code
    if re.search(r"^int main\(", outside, re.MULTILINE) and not inside:
        return PRELUDE + outside
    return f"{PRELUDE}{outside}int main() {{\n{inside}}}\n"


if __name__ == "__main__":
    source, out = Path(sys.argv[1]), Path(sys.argv[2])
    if out.suffix == ".cpp":
        out.write_text(program_of(source), encoding="utf-8")
    else:
        write_files(source, out)
