"""Run inside Blender: imports an FBX as a user would, and plays the job that players.mjs describes."""

import json
import sys
from pathlib import Path

import bpy
import numpy

model, job = sys.argv[-2], Path(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.fbx(filepath=model, anim_offset=0)
scene = bpy.context.scene
for hidden in scene.objects:
    hidden.hide_viewport = False  # Or Blender would not pose it.


def y_up(x, y, z):
    return [x, z, -y]


def look(second):
    scene.frame_set(round(second * scene.render.fps / scene.render.fps_base))
    graph = bpy.context.evaluated_depsgraph_get()
    places, points = {}, []
    for thing in scene.objects:
        thing = thing.evaluated_get(graph)
        if not any(modifier.type == "ARMATURE" for modifier in thing.modifiers):
            places[thing.name] = y_up(*thing.matrix_world.translation)
        for bone in thing.pose.bones if thing.pose else []:
            places[bone.name] = y_up(*thing.matrix_world @ bone.head)
        if thing.type == "MESH":
            points += [y_up(*thing.matrix_world @ vertex.co) for vertex in thing.data.vertices]
    box = [numpy.min(points, axis=0).tolist(), numpy.max(points, axis=0).tolist()] if points else None
    return {"places": places, "box": box}


def play(name, seconds):
    for owner in [*scene.objects, *bpy.data.shape_keys]:
        owner.animation_data_create().action = bpy.data.actions.get(f"{owner.name}|{name}"[:63])
    return [look(second) for second in seconds]


job.write_text(json.dumps([play(**take) for take in json.loads(job.read_text())]))
