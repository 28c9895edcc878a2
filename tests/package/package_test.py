"""A project outside the checkout uses tenon: `package_test.py CMAKE BUILD WEBGPU_INCLUDE WEBGPU_LIBRARY COMPONENT...`."""

import os
import re
import shutil
import sys
import tarfile
from pathlib import Path

from support.command import CASES, CommandTest, main

ROOT = Path(__file__).resolve().parents[2]
CMAKE, BUILD, WEBGPU_INCLUDE, WEBGPU_LIBRARY, *COMPONENTS = sys.argv[1:]


def without(*packages):
    return [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in packages]


WEBGPU_ALONE = without("spirv_cross_core", "SPIRV-Tools", "Epoxy", "VulkanHeaders")


class Package(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(Path(__file__).with_name("project"), self.folder / "game")
        snippet = re.search(r"```cmake\n(include\(FetchContent\).*?)```", (ROOT / "docs/cmake.md").read_text(), re.DOTALL)
        self.write("game/from_the_manual.cmake", snippet[1])

    def configure(self, *options, status=0):
        return self.run_program(CMAKE, "-S", "game", "-B", "build", "-DCMAKE_BUILD_TYPE=None", *options, status=status)

    def build(self, *targets):
        return [CMAKE, "--build", "build", "--parallel", os.cpu_count(), "--target", *(targets or ["all"])]

    def expect_packs(self):
        self.run_program(*self.build())
        self.assertEqual(self.run_program("build/pack"), "1 0 0 0 2 3 4 0 ")

    def expect_packs_and_draws(self):
        self.expect_packs()
        self.assertEqual(self.run_program("build/draw"), "255 0 51 255\n")

    def expect_stale(self, file, old, new, complaint):
        """After the edit the build fails, and after undoing it the build works again."""
        good = (self.folder / file).read_text()
        self.write(file, good.replace(old, new))
        self.assertIn(complaint, self.run_failing(*self.build("pack")))
        self.write(file, good)
        self.run_program(*self.build("pack"))

    def run_failing(self, *command):
        return self.run_program(*command, status=2 if "Makefiles" in os.environ["CMAKE_GENERATOR"] else 1)

    def test_from_source_and_then_installed_with_the_source_gone(self):
        """One unoptimised build of the library serves all three ways."""
        (self.folder / "origin").mkdir()
        shutil.copy(ROOT / "CMakeLists.txt", self.folder / "origin")
        for name in ("cli", "cmake", "docs", "include", "src"):  # It must need no tests and no examples.
            shutil.copytree(ROOT / name, self.folder / "origin" / name)
        git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
        for step in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "tenon"]):
            self.run_program(*git, *step)
        (self.folder / "webgpu/lib").mkdir(parents=True)
        (self.folder / "webgpu/include").mkdir()
        shutil.copy(WEBGPU_LIBRARY, self.folder / "webgpu/lib")
        for header in Path(WEBGPU_INCLUDE).glob("w*gpu.h"):
            shutil.copy(header, self.folder / "webgpu/include")

        self.configure(f"-DTENON_GIT=file://{self.folder}/origin", f"-DWebGPU_ROOT={self.folder}/webgpu", *WEBGPU_ALONE,
                       "-DTENON_INSTALL=ON")
        self.expect_packs_and_draws()

        for program in ("pack", "draw"):
            (self.folder / "build" / program).unlink()
        self.configure("-DTENON_GIT=", f"-DTENON_FOLDER={self.folder}/build/_deps/tenon-src")
        self.expect_packs_and_draws()
        self.expect_stale("game/fill.wgsl", "opacity", "alpha", "opacity")

        self.run_program(CMAKE, "--install", "build", "--prefix", self.folder / "first")
        (self.folder / "first").rename(self.folder / "moved")
        for name in ("build", "origin", "webgpu"):
            shutil.rmtree(self.folder / name)
        self.run_program("moved/bin/tenon", "render", CASES / "scenes/triangle.json", "-o", "out.png")
        self.assertEqual((self.folder / "out.png").read_bytes()[:4], b"\x89PNG")
        prefix = f"-DCMAKE_PREFIX_PATH={self.folder}/moved"
        self.assertIn("has no 'gles'", self.configure(prefix, "-DCOMPONENTS=gles", status=1))
        self.configure(prefix, "-DCOMPONENTS=load;webgpu")
        self.expect_packs_and_draws()

    def test_missing_dependencies_are_fetched_only_when_asked(self):
        options = [f"-DTENON_FOLDER={ROOT}", "-DTENON_BUILD_CLI=OFF", "-DTENON_EXECUTABLE=unused", *without("fmt", "hwy", "WebGPU")]
        self.assertIn("TENON_FETCH_DEPENDENCIES", self.configure(*options, status=1))
        for name in ("fmt", "hwy"):  # Stand-ins for the downloads, made of what is installed.
            self.write(f"{name}/CMakeLists.txt", f"add_library({name} INTERFACE)\nmessage(STATUS took-{name})\n"
                       f"target_link_libraries({name} INTERFACE -l{name})\n")
            options.append(f"-DFETCHCONTENT_SOURCE_DIR_{name.upper()}={self.folder / name}")
        said = self.configure(*options, "-DTENON_FETCH_DEPENDENCIES=ON")
        self.assertRegex(said, r"took-fmt\n(.|\n)*took-hwy")

    def test_the_archive_of_this_build(self):
        self.run_program(Path(CMAKE).with_name("cpack"), "--config", f"{BUILD}/CPackConfig.cmake", "-G", "TGZ", "-B", self.folder)
        archive = next(self.folder.glob("tenon-*.tar.gz"))
        with tarfile.open(archive) as packed:
            packed.extractall(self.folder)
        prefix = f"-DCMAKE_PREFIX_PATH={archive.with_name(archive.name.removesuffix('.tar.gz'))}"

        self.write("game/tint.glsl", "layout(binding = 0) uniform Tint { vec4 color; };\n")
        self.write("game/tint.frag", '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "tint.glsl"\n'
                   "layout(location = 0) out vec4 pixel;\nvoid main() { pixel = color; }\n")
        with (self.folder / "game/pack.cpp").open("a") as source:
            source.write("static_assert(sizeof(shaders::Tint) == 16);\n")
        no_gpu = [*WEBGPU_ALONE, *without("WebGPU")]
        self.assertIn("needs the package WebGPU", self.configure(prefix, "-DCOMPONENTS=webgpu", *no_gpu, status=1))
        self.configure(prefix, "-DCOMPONENTS=core", "-DMORE_SHADERS=tint.frag")
        self.expect_packs()
        self.expect_stale("game/tint.glsl", "vec4 color;", "vec4 color; vec4 more;", "sizeof(shaders::Tint)")
        self.expect_stale("game/fill.wgsl", "@group(0)", "@group(9)", "[target-limit]")

        self.write("game/lamps.vert", "#version 450\n#ifdef VULKAN\nlayout(constant_id = 0) const int COUNT = 1;\n#else\n"
                   "const int COUNT = 2;\n#endif\nlayout(binding = 0) uniform Lamps { vec4 places[COUNT]; };\n"
                   "void main() { gl_Position = places[0]; }\n")
        with (self.folder / "game/CMakeLists.txt").open("a") as project:
            project.write("tenon_add_shaders(pack SHADERS lamps.vert HEADER vk.hpp NAMESPACE vk OVERRIDES COUNT=3)\n"
                          "tenon_add_shaders(pack SHADERS lamps.vert HEADER gl.hpp NAMESPACE gl FOR opengl SOURCE glsl)\n")
        with (self.folder / "game/pack.cpp").open("a") as source:
            source.write('#include "gl.hpp"\n#include "vk.hpp"\nstatic_assert(sizeof(vk::Lamps) == 48 && sizeof(gl::Lamps) == 32);\n')
        self.configure("-UCMAKE_DISABLE_FIND_PACKAGE_*", f"-DCOMPONENTS={';'.join(COMPONENTS)}")
        self.expect_packs_and_draws()


if __name__ == "__main__":
    main()
