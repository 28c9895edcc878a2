"""tenon gen: `gen_test.py TENON COMPILER...`."""

import itertools
import json
import os
import re
import struct
import sys
from pathlib import Path

from support.command import CommandTest, main, valid_layout_cases

COMPILERS = sys.argv[1:]
WARNINGS = "-Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wold-style-cast -Werror".split()
REPORTS = Path(__file__).resolve().parent.parent / "cases" / "reports"
AWKWARD = Path(__file__).with_name("awkward.comp")
RENAMED = {"near": "near_", "far": "far_", "small": "small_"}  # Macros of <windows.h>.
DUMP = """#include <cstdio>
template <class T> void dump(const T& value) {
  for (std::size_t i = 0; i < sizeof(T); ++i) std::printf("%02x", reinterpret_cast<const unsigned char*>(&value)[i]);
}
"""


class Filler:
    """Gives each component a number, both as a value for `tenon pack` and as an assignment in C++."""

    def __init__(self):
        self.numbers = itertools.cycle(range(1, 120))
        self.code = ""

    def fill(self, type_, place):
        if "members" in type_:
            return {m["name"]: self.fill(m["type"], f"{place}.{RENAMED.get(m['name'], m['name'])}")
                    for m in type_["members"]}
        if "element" in type_:
            element = type_["element"]
            places = [f"{place}[{i}]" for i in range(type_["count"])] if type_["count"] else ["tail[0]", "tail[1]"]
            if "members" in element or "element" in element:
                places = [f"bare({each})" for each in places]
            return [self.fill(element, each) for each in places]
        sides = [int(side) for side in re.match(r"(?:(?:vec|mat)(\d)(?:x(\d))?)?", type_["name"]).groups() if side]
        values = []
        for indices in itertools.product(*map(range, sides)):
            values.append(True if "bool" in type_["name"] else next(self.numbers))
            self.code += f"{place}{''.join(f'[{i}]' for i in indices)} = {int(values[-1])};\n"
        return values if sides else values[0]


class Gen(CommandTest):
    def compile_and_run(self, source, compiler, standard="c++17"):
        self.run_program(compiler, f"-std={standard}", *WARNINGS, "-fno-exceptions", "-fno-rtti",
                         self.write("main.cpp", source), "-o", "main")
        return self.run_program(self.folder / "main")

    def test_pointees_constants_and_push_ranges(self):
        self.run_program("spirv-as", REPORTS / "dx_matrix_tail.spvasm", "-o", "decal.spv")
        numbers = self.write("numbers.comp", """#version 450
            const float TENTH = 0.1, HUGE = 1.0 / 0.0; const double WHOLE = 3; const int LEAST = -2147483647 - 1;
            layout(binding = 0) buffer Limits { uint UINT32_MAX; float GAIN; }; void main() {}""")
        files = [REPORTS / name for name in ["buffer_reference.vert", "push_size.comp", "shader_constants.wgsl"]]
        self.tenon("gen", *files, "decal.spv", numbers, "-o", "all.hpp")
        for compiler in COMPILERS:
            self.assertEqual(self.compile_and_run("""#define GAIN 2
                #define MAX_LAMPS 3
                #include "all.hpp"
                static_assert(GAIN == 2);
                #undef MAX_LAMPS
                #include <cstdio>
                using namespace shaders;
                static_assert(offsetof(Blade, bend) == 12 && offsetof(Blade, wind) == 16);
                static_assert(buffer_reference_vert::pointees::Meadow::array_stride == 32);
                static_assert(push_size_comp::bindings::Brush::push_offset == 0 && push_size_comp::bindings::Brush::push_size == 20);
                static_assert(shader_constants::constants::MAX_LAMPS == 12 && shader_constants::constants::FLAG_SHADOW == 8);
                namespace numbers = numbers_comp::constants;
                static_assert(numbers::TENTH == 0.1F && numbers::HUGE > 3e38F && numbers::WHOLE == 3 && numbers::LEAST == INT32_MIN);
                static_assert(offsetof(Limits, UINT32_MAX_) == 0 && offsetof(Decal, fade) == 44);
                int main() {
                  const float by_columns[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
                  const Decal value{by_columns, 10};
                  for (std::size_t i = 0; i < 12; ++i) std::printf("%g ", double{reinterpret_cast<const float*>(&value)[i]});
                }""", compiler), "1 2 3 0 4 5 6 0 7 8 9 10 ")

    def test_every_case_compiles_and_has_the_bytes_of_a_block(self):
        cases = [*valid_layout_cases(), AWKWARD]
        body, expected = "", []
        for case in cases:
            space = case.stem if case.suffix == ".wgsl" else case.name.replace(".", "_")
            for binding in json.loads(self.tenon("reflect", case))["bindings"]:
                if binding["kind"] not in ("uniform", "storage", "push-constant"):
                    continue
                filler = Filler()
                self.write("values.json", json.dumps(filler.fill(binding["type"], "head")))
                self.tenon("pack", case, "values.json", "--block", binding["name"], "-o", "bytes")
                expected.append(f"{case.name} {(self.folder / 'bytes').read_bytes().hex()}")
                parts = {"head": "b::Type head{};", "tail": "b::Element tail[2]{};"}
                used = [part for part in parts if re.search(rf"^(bare\()*{part}", filler.code, re.MULTILINE)]
                body += f"{{ namespace b = shaders::{space}::bindings::{binding['name']};\n"
                body += "".join(parts[part] for part in used) + filler.code + f'std::printf("{case.name} ");'
                body += "".join(f"dump({part});" for part in used) + 'std::puts(""); }\n'
        self.assertGreater(len(expected), 40)
        source = f"""#include "all.hpp"\n{DUMP}
            template <class T> T& bare(T& value) {{ return value; }}
            template <class T, std::size_t N> T& bare(tenon_gen::Padded<T, N>& value) {{ return value; }}
            int main() {{\n{body}}}"""
        for math, standard in (("std", "c++17"), ("glm", "c++23")):
            self.tenon("gen", *cases, "--math", math, "--embed", "-o", "all.hpp")
            for compiler in COMPILERS:
                with self.subTest(math=math, compiler=compiler):
                    self.assertEqual(self.compile_and_run(source, compiler, standard).splitlines(), expected)

    def test_names_constants_and_assignment(self):
        shared = "struct Light { color: vec3f }\n"
        first = shared + """struct glm { near: f32, int: f32, int_: f32, padding: f32, _Big: f32, Light: Light, e\u0301: f32,
              normal: mat3x3f, points: array<vec3f, 2> }
            @group(1) @binding(2) var<uniform> double: glm;  // "quoted" ??/ \\ é
            @id(7) override gain: f32;
            @compute @workgroup_size(8, 4) fn main() {}
            @vertex fn vs(@location(3) b: f32, @location(1) a: vec3f) -> @builtin(position) vec4f { return vec4f(); }
        """
        second = shared + "@group(0) @binding(0) var<uniform> light: Light;" + "// long\n" * 10000
        self.tenon("gen", self.write("3d view.wgsl", first), self.write("b.wgsl", second), AWKWARD, "--embed",
                   "--math", "glm", "--namespace", "game::gpu", "-o", "a.hpp")
        self.tenon("gen", AWKWARD, "-o", "b.hpp")
        source = """#include <cassert>
            #include <cstdio>
            #define near
            #include "a.hpp"
            #include "b.hpp"
            namespace view = game::gpu::n3d_view;
            static_assert(view::bindings::double_::group == 1 && view::bindings::double_::binding == 2);
            static_assert(view::entry_points::main::workgroup_size[1] == 4 && view::overrides::gain::id == 7);
            static_assert(view::entry_points::vs::inputs::b == 3 && offsetof(view::entry_points::vs::Vertex, b) == 12);
            static_assert(std::is_same_v<game::gpu::b::bindings::light::Type, game::gpu::Light>);
            static_assert(sizeof(shaders::Both) == 64 && sizeof(shaders::Both_2) == 24);
            static_assert(std::is_trivially_copyable_v<shaders::Loose>);
            int main() {
              view::bindings::double_::Type s{};
              s.near_ = s.int_2 = s.int_ = s.padding = s.n_Big = s.eu0301 = s.Light.color.x = 1;
              s.normal = glm::mat3{2};
              s.points[0] = {1, 2, 3.5};
              s.points[1] = glm::vec3{4};
              const glm::vec3 point = s.points[0];
              assert(s.normal[2][2] == 2 && point.z == 3.5F && s.points[1]->y == 4);
              shaders::Both both{};
              both.turn = {{1, 2}, {3, 4}};
              both.weights = {5, 6};
              assert(both.turn[1][0] == 3 && both.weights[1] == 6);
              std::printf("%s%s", view::source, game::gpu::b::source);
            }"""
        for compiler in COMPILERS:
            self.assertEqual(self.compile_and_run(source, compiler), first + second)

    def test_halves_round_as_ieee_754_does(self):
        self.tenon("gen", AWKWARD, "-o", "a.hpp")
        source = """#include <cstdio>
            #include "a.hpp"
            int main() {
              for (std::uint16_t bits = 0; bits < 0x7BFF; ++bits) {
                tenon_gen::Half low, high;
                low.bits = bits;
                high.bits = static_cast<std::uint16_t>(bits + 1);
                const double middle = (static_cast<double>(low) + static_cast<double>(high)) / 2;
                for (const double value : {static_cast<double>(low), -middle, middle * 1.000001})
                  std::printf("%a %d\\n", value, tenon_gen::Half{value}.bits);
              }
            }"""
        lines = [line.split() for line in self.compile_and_run(source, COMPILERS[0]).splitlines()]
        self.assertEqual([int(bits) for _, bits in lines[::3]], list(range(0x7BFF)))
        wrong = [value for value, bits in lines if struct.pack("<e", float.fromhex(value)) != struct.pack("<H", int(bits))]
        self.assertEqual(wrong, [])

    def test_spirv_is_embedded_as_words(self):
        self.run_program("glslangValidator", "-V", AWKWARD, "-o", "a.comp.spv")
        self.tenon("gen", "a.comp.spv", "--embed", "-o", "a.hpp")
        printed = self.compile_and_run(f'#include "a.hpp"\n{DUMP} int main() {{ dump(shaders::a_comp::source); }}', COMPILERS[0])
        self.assertEqual(printed, (self.folder / "a.comp.spv").read_bytes().hex())

    def test_output_is_the_same_from_anywhere_and_is_not_touched(self):
        source = "struct S { a: f32 }\n@group(0) @binding(0) var<uniform> s: S;\n"
        self.tenon("gen", self.write("a.wgsl", source), "--embed", "-o", "a.hpp")
        os.utime(self.folder / "a.hpp", (1000, 1000))
        self.tenon("gen", self.write("é/a.wgsl", "\ufeff" + source.replace("\n", "\r\n")),
                   "--embed", "-o", "a.hpp")
        self.assertIn("[wgsl-syntax]", self.tenon("gen", self.write("a.wgsl", "struct {"), "-o", "a.hpp", status=1))
        self.assertEqual((self.folder / "a.hpp").stat().st_mtime, 1000)
        self.assertIn("[file-unwritable]", self.tenon("gen", "é/a.wgsl", "-o", "é/a.wgsl", status=1))

    def test_the_depfile_lists_includes(self):
        self.write("in c/light.glsl", "struct Light { vec3 color; };\n")
        self.write("a.frag", '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "light.glsl"\nvoid main() {}')
        self.tenon("gen", "a.frag", "-I", "in c", "-o", "a.hpp", "--depfile", "a.d")
        base = self.folder.as_posix().replace(" ", "\\ ")
        words = re.findall(r"(?:\\ |[^\s\\])+", (self.folder / "a.d").read_text())
        self.assertEqual((words[0], sorted(words[1:])), (f"{base}/a.hpp:", [f"{base}/a.frag", f"{base}/in\\ c/light.glsl"]))


if __name__ == "__main__":
    main()
