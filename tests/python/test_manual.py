"""Runs the examples of docs/scripting.md, and checks them against the type stubs."""
import math
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

import keyarc

EXAMPLES = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/scripting.md").read_text(), re.S)
SKELETON = """HIERARCHY
ROOT Hips { OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
JOINT Knee { OFFSET 0 -1 0 CHANNELS 3 Zrotation Xrotation Yrotation End Site { OFFSET 0 -1 0 } } }
MOTION
Frames: 200
Frame Time: 0.0333333
"""


def swing(frame, period):
    return 30 * math.sin(2 * math.pi * frame / period)


def test_the_examples_run_in_order(tmp_path):
    (tmp_path / "captures").mkdir()
    for name, period in ("slow", 100), ("fast", 40):
        rows = "".join(f"0 2 0 {swing(frame, period)} 0 0 0 0 0\n" for frame in range(200))
        (tmp_path / "captures" / f"{name}.bvh").write_text(SKELETON + rows)
    (tmp_path / "captures/broken.bvh").write_text("not a capture")
    assert len(EXAMPLES) == 4
    said = "".join(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) for code in EXAMPLES)

    assert "Skipped" in said and "broken.bvh" in said and "% fewer" in said
    for name, period in ("slow", 100), ("fast", 40):
        scene = keyarc.open(tmp_path / "delivery" / f"{name}.glb")
        assert scene.clips[0]["name"] == name
        assert len(scene.keys("Hips:orientation")[0]) < 50
        seconds = np.arange(200) / 30
        knee = scene.pose(seconds * scene.fps)[:, scene.node_names.index("Knee"), 0, 3]
        assert np.allclose(knee, [math.sin(math.radians(swing(frame, period))) for frame in range(200)], atol=0.012)
    assert (tmp_path / "ball-06.png").read_bytes() != (tmp_path / "ball-12.png").read_bytes()


def test_the_stubs_accept_the_examples_and_refuse_mistakes(tmp_path):
    for index, code in enumerate(EXAMPLES):
        (tmp_path / f"example{index}.py").write_text(code)
    (tmp_path / "wrong.py").write_text('import keyarc\nkeyarc.new().apply("curves.smooth", radius="wide")\n')
    done = subprocess.run([sys.executable, "-m", "mypy", "."], cwd=tmp_path, capture_output=True, text=True)
    assert {line.split(":")[0] for line in done.stdout.splitlines() if ": error:" in line} == {"wrong.py"}, done.stdout
