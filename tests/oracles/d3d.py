#!/usr/bin/env python3
"""Holds tenon's offsets for random HLSL buffers against those of Microsoft's compilers, or against their record."""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
RECORD = HERE / "d3d_answers.txt"
BUFFERS_PER_SHADER = 10
PLAIN = ["float"] * 6 + ["int", "uint", "bool", "double"]
# Each shader is for both compilers, or has what only DXC takes.
FLAVOURS = {
    "both": PLAIN,
    "reduced": PLAIN * 3 + ["min16float", "min16int"],
    "wide": PLAIN + ["half", "int64_t", "uint64_t"],
    "narrow": PLAIN + ["half", "half", "float16_t", "int16_t", "uint16_t", "min16float", "min16uint", "uint64_t"],
}


class Shader:
    """Members are named m1, m2 and so on, and buffers b0, b1 and so on."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.flavour = ["both", "wide", "both", "narrow", "both", "narrow", "reduced"][seed % 7]
        self.text = ""
        self.structs: list[str] = []
        self.count = 0
        reads = [self.buffer(f"b{i}") for i in range(BUFFERS_PER_SHADER)]
        self.text += f"float4 main() : SV_Target {{ return {' + '.join(reads)}; }}\n"

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def pick(self, choices: str | list[str]) -> str:
        return choices[int(self.random.random() * len(choices))]

    def name(self, letter: str) -> str:
        self.count += 1
        return f"{letter}{self.count}"

    def numeric(self, is_nested: bool) -> str:
        scalar = self.pick(PLAIN if is_nested and self.flavour == "reduced" else FLAVOURS[self.flavour])
        if not self.chance(0.3):
            return scalar + self.pick(["", "", "1", "2", "3", "3", "4"])
        if scalar == "bool" and self.flavour not in ("reduced", "narrow"):
            scalar = "int"
        if scalar in ("float", "int") and self.flavour != "narrow" and self.chance(0.2):
            return f"column_major {scalar}{self.pick(['1x1', '1x2', '1x4', '2x1', '3x1', '4x1'])}"
        return f"{self.pick(['', 'row_major ', 'column_major '])}{scalar}{self.pick('234')}x{self.pick('234')}"

    def members(self, depth: int) -> str:
        text = ""
        for _ in range(int(self.pick("123456" if depth == 0 else "123"))):
            kind = self.struct(depth + 1) if depth < 3 and self.chance(0.2) else self.numeric(depth > 0)
            if self.chance(0.1):
                kind, aliased = self.name("T"), kind
                self.text += f"typedef {aliased} {kind}{self.pick(['', '', '[2]'])};\n"
            text += f"{kind} {self.name('m')}{self.pick([''] * 7 + ['[1]', '[3]', '[2][2]'])}; "
        return text

    def struct(self, depth: int, last: str = "") -> str:
        if self.structs and not last and self.chance(0.2):
            return self.pick(self.structs)
        base = f" : {self.struct(depth + 1)}" if depth < 3 and self.chance(0.15) else ""
        members, name = self.members(depth), self.name("S")
        self.text += f"struct {name}{base} {{ {members}{last}}};\n"
        if depth > 1:
            self.structs.append(name)
        return name

    def buffer(self, name: str) -> str:
        """Returns an expression that reads it."""
        if self.chance(0.15):
            self.text += f"#pragma pack_matrix({self.pick(['row', 'column'])}_major)\n"
        kind, last = self.pick(["cbuffer", "cbuffer", "ConstantBuffer", "StructuredBuffer"]), self.name("m")
        if kind == "cbuffer":
            members = self.members(0)
            self.text += f"cbuffer {name} {{ {members}float {last}; }};\n"
            return last
        element = self.struct(1, f"float {last}; ")
        self.text += f"{kind}<{element}> {name};\n"
        return f"{name}{'[0]' if kind == 'StructuredBuffer' else ''}.{last}"


def from_disassembly(text: str) -> dict[str, str]:
    """For each buffer its members' offsets, with an r for a row-major matrix, and then a structured buffer's stride."""
    answers: dict[str, list[str]] = {}
    words: list[str] = []
    for line in text.splitlines():
        if start := re.match(r"(?://|;) (?:cbuffer|Resource bind info for) (b\d+)", line):
            words = answers.setdefault(start[1], [])
        elif member := re.search(r"(row_major \w+[234]x[234] )?[^ }]*(?<!} )\bm\d+(?:\[\d+\])*;.*Offset: *(\d+)", line):
            words.append(member[2] + ("r" if member[1] else ""))
        elif stride := re.search(r"\$Element;.*Size: *(\d+)", line):
            words.append(f"/{stride[1]}")
    return {name: " ".join(words) for name, words in sorted(answers.items())}


def leaves(kind: dict, offset: int) -> Iterator[str]:
    if "element" in kind:
        yield from leaves(kind["element"], offset)
    elif "members" in kind:
        for member in kind["members"]:
            yield from leaves(member["type"], offset + member["offset"])
    else:
        yield f"{offset}{'r' if kind.get('rowMajor') else ''}"


def from_tenon(tenon: Path, shader: Shader, file: Path) -> dict[str, str] | str:
    """The same, or why it refuses."""
    flags = ["--enable-16bit-types"] if shader.flavour == "narrow" else []
    done = subprocess.run([tenon, "reflect", file, *flags], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        return done.stderr
    return {each["name"]: " ".join([*leaves(each["type"], 0), *([f"/{each['type']['stride']}"] if "stride" in each["type"] else [])])
            for each in json.loads(done.stdout)["bindings"]}


def ask_compilers(compilers: Path, shaders: list[Shader], folder: Path) -> list[list[dict[str, str]]]:
    """For each shader DXC's answers, and FXC's if it can have any."""
    for library in compilers.glob("*.dll"):
        shutil.copy(library, folder)
    subprocess.run([HERE.parents[1] / ".deps/cross/bin/x86_64-w64-mingw32-g++", "-std=c++23", "-static",
                    HERE / "disassemble.cpp", "dxcompiler.dll",
                    "-ld3dcompiler_47", "-o", "disassemble.exe"], cwd=folder, check=True)
    jobs, files = "", []
    for seed, shader in enumerate(shaders):
        files.append([])
        for compiler in ["dxc", "fxc"] if shader.flavour in ("both", "reduced") else ["dxc"]:
            name = f"{seed}.{compiler}"
            (folder / name).write_text(shader.text)
            jobs += f"{compiler}\t{name}\t-Tps_6_2" + ("\t-enable-16bit-types\n" if shader.flavour == "narrow" else "\n")
            files[-1].append(folder / f"{name}.txt")
    wine = {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=;d3dcompiler_47=n"}
    subprocess.run(["wine", "disassemble.exe"], input=jobs, text=True, cwd=folder, env=os.environ | wine, check=True)
    subprocess.run(["wineserver", "--wait"], env=os.environ | wine, check=True)
    return [[from_disassembly(file.read_text(errors="replace")) for file in each] for each in files]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tenon", type=Path)
    parser.add_argument("--compilers", type=Path, help="the folder of dxcompiler.dll and d3dcompiler_47.dll")
    parser.add_argument("--shaders", type=int, default=1200)
    parser.add_argument("--record", type=int, help="keep the compilers' answers for this many shaders")
    arguments = parser.parse_args()
    agreed = refused = wrong = 0
    with tempfile.TemporaryDirectory() as folder:
        if arguments.compilers:
            answers = ask_compilers(arguments.compilers, [Shader(seed) for seed in range(arguments.shaders)], Path(folder))
        else:
            answers = [json.loads(line) for line in RECORD.read_text().splitlines()]
        if arguments.record:
            RECORD.write_text("".join(json.dumps(each) + "\n" for each in answers[:arguments.record]))
        for seed, theirs in enumerate(answers):
            shader, file = Shader(seed), Path(folder, "random.hlsl")
            file.write_text(shader.text)
            ours = from_tenon(arguments.tenon, shader, file)
            # FXC's listing leaves out the order of a base's matrices.
            do_agree = str(theirs[0]).replace("r", "") == str(theirs[-1]).replace("r", "")
            if do_agree and ours == theirs[0]:
                agreed += BUFFERS_PER_SHADER
            elif not do_agree and "FXC and DXC disagree" in ours:
                refused += 1
            else:
                wrong += 1
                print(f"seed {seed}:\n{shader.text}tenon: {ours}", *(f"compiler: {each}" for each in theirs), sep="\n")
    print(f"{agreed} buffers agree; {refused} shaders are refused, as the compilers differ; {wrong} are wrong")
    return int(wrong > 0 or agreed == 0)


if __name__ == "__main__":
    sys.exit(main())
