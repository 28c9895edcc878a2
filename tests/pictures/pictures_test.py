"""tenon layout."""

import itertools
import random
import re
import unicodedata
from html.parser import HTMLParser

from support.command import CommandTest, main, valid_layout_cases

ALL_RULES = "std140,std430,scalar,wgsl_uniform,wgsl_storage"
# Alignment and size, from the WGSL specification.
WGSL_TYPES = {"f16": (2, 2), "f32": (4, 4), "vec2h": (4, 4), "vec3h": (8, 6), "vec2f": (8, 8), "vec3f": (16, 12),
              "vec4f": (16, 16), "array<f32, 5>": (4, 20), "mat3x2f": (8, 24), "array<f16, 3>": (2, 6)}


def wgsl_size(types):
    end = 0
    for align, size in map(WGSL_TYPES.get, types):
        end += -end % align + size
    return end + -end % max(WGSL_TYPES[name][0] for name in types)


def block(members, space="storage"):
    return f"enable f16; struct S {{ {members} }} @group(0) @binding(0) var<{space}> s: S;"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.tips, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.tips += [value for name, value in attrs if name == "data-tip"]

    def handle_data(self, data):
        self.text += data


class Layout(CommandTest):
    def layout(self, source, *options, name="a.wgsl", status=0):
        return self.tenon("layout", self.write(name, source), *options, status=status)

    def test_table_map_and_reasons(self):
        text = self.layout(block("time: f32, eye: vec3f, fog: f32, normal: mat3x3f, @size(8) tail: f32"))
        self.assertIn("96 bytes, 36 of them padding", text)
        self.assertRegex(text, r"\n  fog +f32 +28 +4 +4\n  normal +mat3x3<f32> +32 +48 +16 +16\n")
        self.assertIn(f"   0 |{'time':15}|{'(1)':.^47}|\n  16 |{'eye':47}|{'fog':15}|\n", text)
        for reason in ("(1) 'eye' (vec3<f32>) must start at a multiple of 16", "(2) each column of 'normal' fills 12",
                       "(3) 'tail' is declared with a size of 8", "(4) the size of 'S' is rounded up"):
            self.assertIn(reason, text)

    def test_every_case_fits_80_columns_and_its_map_covers_the_block(self):
        for case in valid_layout_cases():
            with self.subTest(case.name):
                text = self.tenon("layout", case, "--rules", ALL_RULES, "--optimize")
                self.assertNotIn("\x1b", text)
                self.assertNotIn("No other order", text)
                for line in text.splitlines():
                    self.assertLessEqual(sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line), 80, line)
                for section in self.tenon("layout", case, "--html", "-").split("<section>")[1:]:
                    end = 0
                    for tip, _ in itertools.groupby(Page(section).tips):
                        offset, size = map(int, re.search(r"offset (\d+), size (\d+)$", tip).groups())
                        self.assertEqual(offset, end)
                        end += size
                    self.assertIn(f"<p>{end} bytes, ", section)

    def test_long_and_deep_arrays_fold(self):
        text = self.layout(block("a: array<vec4f, 1000000>"))
        self.assertIn("a[2..999998]", text)
        self.assertLess(len(text.splitlines()), 20)
        deep = self.layout(block("a: " + "array<" * 24 + "f32" + ", 2>" * 24))
        self.assertLess(len(deep.splitlines()), 5000)

    def test_rules_side_by_side(self):
        text = self.layout(block("a: f32, b: array<f32, 3>, c: f32"), "--rules", "std140,std430,wgsl_uniform")
        self.assertRegex(text, r"\n  a +0\+4 +0\+4 +0\+4\n\* b +16\+48 +4\+12 +4\+12\n\* c +64\+4 +16\+4 +16\+4\n")
        self.assertIn("wgsl_uniform refuses this: 's.b' has a stride of 4", text)
        self.layout(block("a: f32"), "--rules", "std150", status=2)

    def test_rules_that_cannot_hold_the_block_say_why(self):
        source = "#version 450\nlayout(binding = 0, row_major) uniform B { mat4 m; };\nvoid main() {}"
        self.assertIn("WGSL has no row-major", self.layout(source, "--rules", "std140,wgsl_storage", name="a.vert"))

    def test_optimize_finds_what_trying_every_order_finds(self):
        chance = random.Random(1)
        structs = [chance.choices(list(WGSL_TYPES), k=6) for _ in range(150)]
        source = "enable f16;"
        for n, types in enumerate(structs):
            members = ", ".join(f"m{i}: {name}" for i, name in enumerate(types))
            source += f"struct S{n} {{ {members} }} @group(0) @binding({n}) var<storage> b{n}: S{n};\n"
        sections = re.split(r"^b\d+: storage.*$", self.layout(source, "--optimize"), flags=re.MULTILINE)[1:]
        self.assertEqual(len(sections), len(structs))
        for types, section in zip(structs, sections):
            order = [types[int(i)] for i in re.findall(r"^  m(\d): ", section, re.MULTILINE)] or types
            least = min(map(wgsl_size, itertools.permutations(types)))
            self.assertEqual((sorted(order), wgsl_size(order)), (sorted(types), least))
            self.assertIn(f"({wgsl_size(types)} to {least})" if least < wgsl_size(types) else "No order", section)

    def test_optimize_keeps_a_runtime_array_last_and_a_uniform_legal(self):
        text = self.layout(block("n: u32, list: array<P>") + "struct P { a: f32, b: vec3f, c: f32, d: vec3f }", "--optimize")
        self.assertIn("16 in each element", text)
        self.assertIn("  list: array<P>,\n}", text)
        source = block("x: f32, b: vec4f, y: f32, c: vec4f, t: T, d: vec4f, z: f32", "uniform") + "struct T { x: f32 }"
        better = self.layout(source, "--optimize")
        again = better[better.index("struct T"):] + "@group(0) @binding(0) var<uniform> s: S;"
        self.assertNotIn("refuses", self.layout(again, "--rules", "wgsl_uniform"))

    def test_vertex_records(self):
        shader = "@vertex fn v(@location(0) a: vec3f, @location(1) b: vec4f) -> @builtin(position) vec4f { return b; }"
        entry = '[{"name": "%s", "byteStride": 24, "attributes": [{"attribute": "a", "format": "float32x3"},' \
                '{"attribute": "b", "format": "unorm8x4", "byteOffset": %d}]}]'
        text = self.layout(shader, "--layout", self.write("l.json", entry % ("mesh", 16)))
        self.assertIn("mesh: vertex buffer, per vertex, stride 24\n  24 bytes, 8 of them padding", text)
        self.assertRegex(text, r"b +unorm8x4 +16 +4")
        self.assertIn("from byte 240", self.layout(shader, "--layout", self.write("l.json", entry % ("mesh", 240))))
        self.assertIn("shares bytes", self.layout(shader, "--layout", self.write("l.json", entry % ("mesh", 4))))
        self.assertIn("[vertex-input-unfed]", self.layout(shader, "--layout", self.write("l.json", "[]"), status=1))

        self.write("l.json", entry % (r"<script>\"&\u001b", 16))
        self.assertNotIn("\x1b", self.layout(shader, "--layout", "l.json"))
        self.layout(shader, "--layout", "l.json", "--html", "out.html", name="<img src=x>.wgsl")
        page = Page((self.folder / "out.html").read_text(encoding="utf-8"))
        self.assertFalse(page.tags & {"script", "img", "link"})
        self.assertIn('<script>"&', page.text)
        self.assertIn("<img src=x>.wgsl", page.text)
        self.assertIn("b\nunorm8x4\noffset 16, size 4", page.tips)

    def test_refusals(self):
        self.assertIn("[name-unknown]", self.layout(block("a: f32"), "--block", "nope", status=1))
        self.assertIn("[file-unwritable]", self.layout(block("a: f32"), "--html", "a.wgsl", status=1))
        doubling = "struct T0 { a: f32 }" + "".join(f"struct T{i + 1} {{ a: T{i}, b: T{i} }}" for i in range(25))
        self.assertIn("[limit-exceeded]", self.layout(block("t: T25") + doubling, status=1))


if __name__ == "__main__":
    main()
