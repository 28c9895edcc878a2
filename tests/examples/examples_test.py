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

    def test_the_window_reaches_the_same_cloud(self):
        # The reference is drawn at 1.7 seconds, which is frame 102.
        self.assert_matches(pixels_of("window", "102", launcher=["xvfb-run", "-a"]), "cloud")

    def test_the_others_draw_a_coloured_figure_on_black(self):
        for name in ["cubes", "particles", "gltf"]:
            with self.subTest(name):
                pixels = pixels_of(name)
                self.assertTrue(0.05 < sum(any(pixel) for pixel in pixels) / len(pixels) < 0.6)
                self.assertGreater(len({bytes(pixel) for pixel in pixels}), 10)


if __name__ == "__main__":
    unittest.main()
