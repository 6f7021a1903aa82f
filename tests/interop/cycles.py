"""Run inside Blender: renders the job that pictures.mjs describes."""

import json
import math
import sys

import bpy
import numpy
from mathutils import Matrix, Quaternion

# Blender 3.4's importer uses an alias that Debian's NumPy has dropped.
numpy.bool = bool

job = json.loads(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=job["file"])
scene = bpy.context.scene
scene.frame_set(0)
for thing in scene.objects:
    thing.hide_render |= thing.type == "LIGHT"

z_up = Matrix.Rotation(math.pi / 2, 4, "X")
for node in job["rig"]:
    if node["type"] == "camera":
        data = bpy.data.cameras.new(node["id"])
        data.type = "ORTHO"
        data.ortho_scale = node["height"]
        data.clip_start, data.clip_end = node["near"], node["far"]
    else:
        data = bpy.data.lights.new(node["id"], "SUN")
        data.energy = math.pi * node["intensity"]
        data.angle = 0
    thing = bpy.data.objects.new(node["id"], data)
    x, y, z, w = node["orientation"]
    thing.matrix_world = z_up @ Matrix.LocRotScale(
        node.get("position"), Quaternion((w, x, y, z)), None)
    scene.collection.objects.link(thing)
scene.camera = scene.objects[job["rig"][0]["id"]]

scene.render.engine = "CYCLES"
scene.cycles.samples = 32
scene.cycles.max_bounces = 0
scene.cycles.use_denoising = False
scene.cycles.pixel_filter_type = "BOX"
scene.view_settings.view_transform = "Standard"
scene.render.dither_intensity = 0
scene.render.film_transparent = True
scene.render.resolution_x = scene.render.resolution_y = job["side"]
scene.render.filepath = job["picture"]
bpy.ops.render.render(write_still=True)
