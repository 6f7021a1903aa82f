"""Usage: fbx_beside_blender.py KEYARC FILE

Times reading and writing a character as FBX. Keyarc's times are of whole commands, the best of three, and its export
includes reading the file back. Blender's leave out its start.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

IN_BLENDER = """
import bpy, sys, time
bpy.ops.wm.read_factory_settings(use_empty=True)
start = time.perf_counter()
bpy.ops.import_scene.fbx(filepath=sys.argv[-2])
imported = time.perf_counter()
bpy.ops.export_scene.fbx(filepath=sys.argv[-1], add_leaf_bones=False)
print("seconds", imported - start, time.perf_counter() - imported)
"""


def seconds(*command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


keyarc, source = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    model, out = Path(folder, "model.fbx"), Path(folder, "out.fbx")
    seconds(keyarc, "convert", source, model)
    reading = min(seconds(keyarc, "info", model) for _ in range(3))
    both = min(seconds(keyarc, "convert", model, out) for _ in range(3))
    # Blender takes its Python from PATH, and needs Debian's.
    said = subprocess.check_output(
        ["blender", "-b", "--factory-startup", "--python-expr", IN_BLENDER, "--", model, out],
        text=True, env=os.environ | {"PATH": "/usr/bin"})
theirs = map(float, next(line for line in said.splitlines() if line.startswith("seconds ")).split()[1:])
for label, own, other in zip(["Import", "Export"], [reading, both - reading], theirs):
    print(f"{label}: {own:.3f} s, against Blender's {other:.2f} s: {other / own:.0f} times as fast")
