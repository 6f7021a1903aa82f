"""Usage: retarget_beside_blender.py CHARACTER CAPTURE, with the keyarc module on PYTHONPATH

Times a minute of a BVH capture on a character. The capture is played forward and back to fill the minute, at the
character's frame rate. Keyarc's time is that of motion.retarget, the best of three, and includes reading the capture.
Blender's is that of adding a constraint to each mapped bone and baking, and leaves out reading either file.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import keyarc

IN_BLENDER = """
import bpy, json, sys, time, numpy
numpy.bool = bool  # Blender 3.4's glTF importer still uses this name.
model, capture, pairs, fps = sys.argv[-4:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = int(fps)
bpy.ops.import_scene.gltf(filepath=model)
target = next(thing for thing in bpy.data.objects if thing.type == "ARMATURE")
target.animation_data_clear()
# Without the meshes, the bake does not pay for skinning.
for thing in [thing for thing in bpy.data.objects if thing.type == "MESH"]:
    bpy.data.objects.remove(thing)
# Its BVH importer opens files in a mode that Python 3.11 has dropped.
exec(open(bpy.utils.system_resource("SCRIPTS") + "/addons/io_anim_bvh/import_bvh.py").read().replace("'rU'", "'r'"))
load(bpy.context, capture, global_matrix=Matrix(), report=print)
source = bpy.context.object
bpy.ops.object.select_all(action="DESELECT")
target.select_set(True)
bpy.context.view_layer.objects.active = target
bpy.ops.object.mode_set(mode="POSE")
start = time.perf_counter()
for bone, (ours, theirs) in json.loads(pairs).items():
    for kind in ["COPY_ROTATION"] + ["COPY_LOCATION"] * (bone == "hips"):
        constraint = target.pose.bones[ours].constraints.new(kind)
        constraint.target, constraint.subtarget = source, theirs
bpy.ops.nla.bake(frame_start=1, frame_end=60 * int(fps) + 1, only_selected=False, visual_keying=True,
                 clear_constraints=True, bake_types={"POSE"})
print("baked", time.perf_counter() - start, len(target.pose.bones))
"""
FPS = 30


def minute_of(path):
    head, motion = Path(path).read_text().split("MOTION")
    _, step, *rows = motion.strip().splitlines()
    rows = rows[1::max(round(1 / FPS / float(step.split()[-1])), 1)]
    both = rows + rows[-2:0:-1]
    lines = [both[frame % len(both)] for frame in range(60 * FPS + 1)]
    return f"{head}MOTION\nFrames: {len(lines)}\nFrame Time: {1 / FPS}\n" + "\n".join(lines) + "\n"


def stored_map(scene, path):
    scene.apply("humanoid.recognise")
    scene.save(str(path))
    nodes = json.loads(path.read_text())["nodes"]
    return {node["bone"]: node.get("name", node["id"]) for node in nodes if "bone" in node}


character, original = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    capture, model, saved = (Path(folder, name) for name in ("minute.bvh", "model.glb", "scene.keyarc"))
    capture.write_text(minute_of(original))
    scene = keyarc.open(character)
    scene.apply("time.rate", fps=FPS)
    scene.save(str(model))
    times = []
    for _ in range(3):
        start = time.perf_counter()
        report = scene.apply("motion.retarget", source=str(capture))
        times.append(time.perf_counter() - start)
        scene.undo()
    ours, theirs = stored_map(scene, saved), stored_map(keyarc.open(str(capture)), saved)
    pairs = {bone: [ours[bone], theirs[bone]] for bone in ours if bone in theirs}
    # Blender takes its Python from PATH, and needs Debian's.
    said = subprocess.check_output(
        ["blender", "-b", "--factory-startup", "--python-expr", IN_BLENDER, "--",
         model, capture, json.dumps(pairs), str(FPS)],
        text=True, env=os.environ | {"PATH": "/usr/bin"})
seconds, joints = re.search(r"^baked (\S+) (\d+)", said, re.MULTILINE).groups()
print(report)
print(f"{joints} joints, {len(pairs)} driven: {min(times):.2f} s, against Blender's {float(seconds):.1f} s: "
      f"{float(seconds) / min(times):.0f} times as fast")
