"""Usage: sequence_beside_blender.py POSE_BENCH WALK, with the keyarc module on PYTHONPATH

WALK is a capture of several strides, with toes. Its feet are cleaned, and two stretches of it are joined. Blender's NLA
cross-fades the same two over the same frames, with the second already in step and in the place that Keyarc gave it.
Slide is the farthest that a toe moves over the floor in one stance, on the half frames of the join on which it is still
in both stretches. Then POSE_BENCH times a hundred strips of the two, beside the first stretch alone.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import keyarc
import numpy as np

IN_BLENDER = """
import bpy, json, sys, numpy
numpy.bool = bool  # Blender 3.4's glTF importer still uses this name.
model, job = sys.argv[-2], json.loads(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = job["fps"]
bpy.ops.import_scene.gltf(filepath=model)
for thing in [thing for thing in bpy.data.objects if thing.animation_data]:
    actions = {track.name: track.strips[0].action for track in thing.animation_data.nla_tracks}
    thing.animation_data_clear()
    for name, start in ("First", 0), ("Placed", job["start"]):
        if name in actions:
            strip = thing.animation_data_create().nla_tracks.new().strips.new(name, start, actions[name])
            strip.blend_in = job["blend"] if start else 0
            strip.extrapolation = "HOLD_FORWARD"
# A skeleton without a skin comes in as plain objects.
rig = next((thing for thing in bpy.data.objects if thing.type == "ARMATURE"), None)
def world(name):
    return rig.matrix_world @ rig.pose.bones[name].matrix if rig else bpy.data.objects[name].matrix_world
places = []
for frame in job["frames"]:
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    places.append([list(world(toe).translation) for toe in job["toes"]])
print("places", json.dumps(places))
"""
FPS = 30


def saved(scene, path):
    scene.save(str(path))
    return json.loads(path.read_text())


def two_stretches(walk, path):
    scene = keyarc.open(walk)
    scene.apply("time.rate", fps=FPS)
    scene.apply("humanoid.recognise")
    scene.apply("motion.cleanFeet")
    end = saved(scene, path)["clips"][scene.clip]["end"]
    whole = scene.clip
    for name, first, last in ("First", 0.25, 0.9), ("Second", 0.05, 0.7):
        scene.clip = whole
        scene.apply("clip.duplicate", name=name)
        scene.apply("clip.trim", start=round(first * end), end=round(last * end))
    return scene


def slide(places, still):
    worst = 0
    for toe in range(2):
        moved = np.zeros(2)
        for step, stands in zip(np.diff(places[:, toe], axis=0), still[:, toe]):
            moved = moved + step if stands else np.zeros(2)
            worst = max(worst, np.linalg.norm(moved))
    return worst


def compare_joins(scene, folder):
    scene.apply("clip.sequence", clips=["First", "Second"], name="Joined")
    text = saved(scene, folder / "scene.keyarc")
    bones = {node["bone"]: node.get("name", node["id"]) for node in text["nodes"] if "bone" in node}
    index = {bone: scene.node_names.index(name) for bone, name in bones.items()}
    first, second = text["clips"][-1]["tracks"][0]["strips"]
    blend = first["start"] + first["to"] - first["from"] - second["start"]

    # The second stretch alone, moved to where the sequence has it once the join is over.
    last = second["start"] + second["to"] - second["from"]
    wanted = scene.pose(last)[index["hips"]]
    scene.apply("clip.add", name="Placed")
    scene.apply("strip.add", clip="Second", start=second["start"] - second["from"] + text["clips"][-2]["start"])
    scene.apply("strip.trim", strip=1, start=second["start"], end=last)
    change = wanted[:3, :3] @ np.linalg.inv(scene.pose(last)[index["hips"], :3, :3])
    scene.apply("strip.join", strip=1, turn=float(np.degrees(np.arctan2(change[0, 2], change[0, 0]))))
    scene.apply("strip.join", strip=1, offset=list(wanted[:3, 3] - scene.pose(last)[index["hips"], :3, 3]))
    scene.export(str(folder / "walks.glb"), clips=["First", "Placed"])

    frames = second["start"] + np.arange(0, blend + 0.5, 0.5)
    toes = ["leftToes", "rightToes"]
    pose = scene.pose(last)[:, :3, 3]
    leg = sum(np.linalg.norm(pose[index["left" + a]] - pose[index["left" + b]])
              for a, b in (("UpperLeg", "LowerLeg"), ("LowerLeg", "Foot")))
    on_floor = {clip: scene.pose(list(frames), clip)[:, [index[toe] for toe in toes]][:, :, [0, 2], 3] / leg
                for clip in ("First", "Placed", "Joined")}
    still = np.all([np.linalg.norm(np.diff(on_floor[clip], axis=0), axis=2) < 2e-4 for clip in ("First", "Placed")], 0)
    job = {"fps": FPS, "start": round(second["start"] - first["start"]), "blend": blend,
           "frames": list(frames - first["start"]), "toes": [bones[toe] for toe in toes]}
    # Blender takes its Python from PATH, and needs Debian's.
    said = subprocess.check_output(
        ["blender", "-b", "--factory-startup", "--python-expr", IN_BLENDER, "--",
         folder / "walks.glb", json.dumps(job)],
        text=True, env=os.environ | {"PATH": "/usr/bin"})
    theirs = np.array(json.loads(said.split("places", 1)[1].splitlines()[0]))[:, :, :2] / leg / text.get("unit", 1)
    for end, clip in (0, "First"), (-1, "Placed"):
        assert np.allclose(theirs[end] * [1, -1], on_floor[clip][end], atol=0.005), "Blender plays other walks"
    ours, theirs = slide(on_floor["Joined"], still), slide(theirs, still)
    print(f"Over {blend:g} frames, feet slide {100 * ours:.3f}% of a leg, against Blender's {100 * theirs:.3f}%: "
          f"{ours / theirs:.3f} as far. The walks themselves: {100 * slide(on_floor['First'], still):.3f}%")


def time_poses(scene, bench, path):
    scene.apply("clip.sequence", clips=["First", "Second"] * 50, name="Hundred")
    scene.save(str(path))
    times = json.loads(subprocess.check_output([bench, path]))
    print(f"A pose of 100 strips takes {times['Hundred']:.1f} µs, and of one clip {times['First']:.1f} µs: "
          f"{times['Hundred'] / times['First']:.2f} times as long")


program, capture = sys.argv[1:]
with tempfile.TemporaryDirectory() as temporary:
    walks = two_stretches(capture, Path(temporary, "scene.keyarc"))
    compare_joins(walks, Path(temporary))
    time_poses(walks, program, Path(temporary, "scene.keyarc"))
