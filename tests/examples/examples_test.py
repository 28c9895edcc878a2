"""Runs each example, and holds its picture against Dawn's where the cases have one."""
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS / "cli"))
from run_cases import read_png  # noqa: E402


def pixels_of(name, *arguments, launcher=()):
    with tempfile.TemporaryDirectory() as folder:
        program = Path(os.environ["EXAMPLES"]).resolve() / f"example_{name}"
        subprocess.run([*launcher, program, *arguments], cwd=folder, check=True, timeout=120)
        return read_png(Path(folder, f"{name}.png"))[1]


class Examples(unittest.TestCase):
    def assert_matches(self, pixels, reference):
        right = read_png(TESTS / "cases" / "scenes" / f"{reference}.png")[1]
        off = sum(max(abs(a - b) for a, b in zip(p, q)) > 3 for p, q in zip(pixels, right, strict=True))
        self.assertLess(off, len(right) * 0.005)

    def test_pictures_match_dawns(self):
        for name in ["triangle", "quads", "cloud"]:
            with self.subTest(name):
                self.assert_matches(pixels_of(name), name)

    def test_so_do_those_on_opengl(self):
        for name in ["triangle", "quads", "cloud"]:
            with self.subTest(name):
                self.assert_matches(pixels_of(name, launcher=["env", "EXAMPLE_API=gles"]), name)

    def test_the_window_reaches_the_same_cloud(self):
        # The reference is drawn at 1.7 seconds, which is frame 102.
        self.assert_matches(pixels_of("window", "102", launcher=["xvfb-run", "-a"]), "cloud")

    def test_the_vulkan_meadow_is_valid_and_where_its_structs_say(self):
        layers = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation", "VK_LOADER_DEBUG": "layer"}
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run([Path(os.environ["EXAMPLES"]).resolve() / "example_meadow"], cwd=folder, check=True,
                                  timeout=120, capture_output=True, text=True, env={**os.environ, **layers})
            pixels = read_png(Path(folder, "meadow.png"))[1]
        self.assertRegex(done.stderr, "Insert instance layer .VK_LAYER_KHRONOS_validation")
        self.assertEqual(done.stdout, "drew meadow.png\n")  # The layer would speak here.
        tints = [(51, 204, 51), (153, 204, 0), (0, 102, 51)]
        for blade in range(14):
            # A unit is 16 pixels. Half way up, the wind has moved the blade by one unit.
            x, y = 16 * blade + 24, 256 - 48 - 4 * blade
            self.assertEqual(tuple(pixels[256 * y + x][:3]), tints[blade % 3], blade)

    def test_the_others_draw_a_coloured_figure_on_black(self):
        for name in ["cubes", "particles", "gltf"]:
            with self.subTest(name):
                pixels = pixels_of(name)
                self.assertTrue(0.05 < sum(any(pixel) for pixel in pixels) / len(pixels) < 0.6)
                self.assertGreater(len({bytes(pixel) for pixel in pixels}), 10)


if __name__ == "__main__":
    unittest.main()
