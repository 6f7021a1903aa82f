# Run by Godot 3 in a project that holds model.glb: plays the job that players.mjs describes.
extends SceneTree

var places = {}
var box = null


func _init():
	var file = File.new()
	file.open("res://job.json", File.READ)
	var takes = parse_json(file.get_as_text())
	yield(self, "idle_frame")
	var found = []
	for take in takes:
		var scene = load("res://model.glb").instance()
		root.add_child(scene)
		var player = scene.get_node_or_null("AnimationPlayer")
		var looks = []
		for second in take.seconds:
			if player and player.has_animation(take.name):
				player.get_animation(take.name).loop = false
				player.play(take.name)
				player.seek(second, true)
			places = {}
			box = null
			for child in scene.get_children():
				visit(child)
			looks.append({"places": places, "box": [listed(box.position), listed(box.end)] if box != null else null})
		found.append(looks)
		scene.free()
	file.open("res://job.json", File.WRITE)
	file.store_string(to_json(found))
	file.close()
	Directory.new().rename("res://job.json", "res://answer.json")
	quit()


func listed(point):
	return [point.x, point.y, point.z]


func visit(node):
	if node is Skeleton:
		for bone in node.get_bone_count():
			places[node.get_bone_name(bone)] = listed((node.global_transform * node.get_bone_global_pose(bone)).origin)
		for child in node.get_children():
			if child is BoneAttachment:
				child.transform = node.get_bone_global_pose(node.find_bone(child.bone_name))
	elif node is Spatial and not node is BoneAttachment and not (node is MeshInstance and node.skin):
		places[node.name] = listed(node.global_transform.origin)
	if node is MeshInstance:
		for surface in node.mesh.get_surface_count():
			for point in deformed(node, surface):
				box = AABB(point, Vector3()) if box == null else box.expand(point)
	for child in node.get_children():
		visit(child)


# Without a renderer nothing deforms, so this applies Godot's own weights and poses to its own arrays.
func deformed(node, surface):
	var arrays = node.mesh.surface_get_arrays(surface)
	var rest = arrays[Mesh.ARRAY_VERTEX]
	var points = Array(rest)
	var shapes = node.mesh.surface_get_blend_shape_arrays(surface)
	for shape in shapes.size():
		var weight = node.get("blend_shapes/" + node.mesh.get_blend_shape_name(shape))
		var target = shapes[shape][Mesh.ARRAY_VERTEX]
		for at in points.size() if weight else 0:
			points[at] += (target[at] - rest[at]) * weight
	var binds = []
	for bind in node.skin.get_bind_count() if node.skin else 0:
		var skeleton = node.get_node(node.skeleton)
		var bone = node.skin.get_bind_bone(bind)
		bone = bone if bone >= 0 else skeleton.find_bone(node.skin.get_bind_name(bind))
		binds.append(skeleton.get_bone_global_pose(bone) * node.skin.get_bind_pose(bind))
	for at in points.size():
		var point = Vector3() if binds else points[at]
		for slot in range(4 * at, 4 * at + 4) if binds else []:
			point += binds[arrays[Mesh.ARRAY_BONES][slot]].xform(points[at]) * arrays[Mesh.ARRAY_WEIGHTS][slot]
		points[at] = node.global_transform.xform(point)
	return points
