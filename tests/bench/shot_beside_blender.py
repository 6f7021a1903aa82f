"""Usage: shot_beside_blender.py KEYARC_SHOT_BENCH FOLDER

Times the production shot's pose and export, on one thread each. Blender gets the shot as Keyarc exported it, so its IK
and springs are baked already. Exits with 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

IN_BLENDER = """
import bpy, json, numpy, sys, time
vars(numpy).setdefault("bool", bool)  # Blender 3.4 needs it, and NumPy 1.24 lacks it.
bpy.ops.wm.read_homefile(use_empty=True)
scene = bpy.context.scene
scene.render.fps, scene.frame_start, scene.frame_end = 30, 0, 240
bpy.ops.import_scene.gltf(filepath=sys.argv[-2], import_shading="SMOOTH")  # Its default plays far slower.
graph = bpy.context.evaluated_depsgraph_get()
bodies = [item for item in scene.objects if item.type == "MESH" and item.data.shape_keys]
def play():
    start, points = time.perf_counter(), set()
    for frame in range(48):
        scene.frame_set(frame)
        points.add(tuple(tuple(body.evaluated_get(graph).data.vertices[-1].co) for body in bodies))
    assert len(points) == 48 and len(bodies) == 4
    return (time.perf_counter() - start) * 1000 / 48
pose = min(play() for _ in range(3))
start = time.perf_counter()
bpy.ops.export_scene.gltf(filepath=sys.argv[-1])
print(json.dumps({"pose_ms": pose, "export_s": time.perf_counter() - start}))
"""


def figures(*command):
    # Blender takes its Python from PATH, and needs Debian's.
    said = subprocess.check_output(command, text=True, env=os.environ | {"PATH": "/usr/bin"})
    return json.loads(next(line for line in said.splitlines() if line.startswith("{")))


bench, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
ours = figures(bench, folder)
theirs = figures("blender", "-b", "--factory-startup", "-t", "1", "--python-expr", IN_BLENDER, "--",
                 folder / "shot.glb", folder / "blender.glb")
missed = False
for name, target in [("pose_ms", 30), ("export_s", 20)]:
    own, other = ours[name]["wall"], theirs[name]
    print(f"{name}: {own:.3g}, against Blender's {other:.3g}: {other / own:.0f} times as fast; the target is {target}")
    missed = missed or other / own < target
sys.exit(missed)
