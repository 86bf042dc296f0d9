extends RefCounted
# Keeps one world's parts and links the same as the scene's. Each is named after its node's instance id.

const Level := preload("level.gd")
const Role := preload("thing.gd").Role

var _volume: AirlaneVolume3D
var _world: int
var _parts: Dictionary[int, Transform3D] = {}  # What the world was last told.
var _links: Dictionary[int, Array] = {}
var _maps: Dictionary[int, Variant] = {}  # By fingerprint. Null if the bake failed.
var _unbaked: Dictionary[int, bool] = {}  # Parts that have no map.


func _init(volume: AirlaneVolume3D, world: int) -> void:
	_volume = volume
	_world = world


static func name_of(id: int) -> String:
	return "node-%x" % id


static func node_named(name: String) -> Node:
	return instance_from_id(name.trim_prefix("node-").hex_to_int())


func close() -> void:
	for map: Variant in _maps.values():
		if map != null:
			AirlaneNative.destroy_map(map)


# Returns whether anything has changed.
func sync() -> bool:
	var parts := _sync_group(AirlanePart3D._GROUP, Role.PART, _parts, _send_part)
	return _sync_group(AirlaneLink3D._GROUP, Role.LINK, _links, _send_link) or parts


# `send` takes a node and what the world knows of it, and returns what the world then knows, or null.
func _sync_group(group: StringName, role: Role, sent: Dictionary, send: Callable) -> bool:
	var before := sent.duplicate()
	sent.clear()
	for node in _volume.get_tree().get_nodes_in_group(group):
		if node.get_viewport().find_world_3d() == _volume.get_world_3d():
			var state: Variant = send.call(node, before.get(node.get_instance_id()))
			if state != null:
				sent[node.get_instance_id()] = state
	for id: int in before:
		if not sent.has(id):
			AirlaneNative.remove_thing(_world, role, name_of(id))
	return sent != before


func _send_part(part: AirlanePart3D, known: Variant) -> Variant:
	var id := part.get_instance_id()
	var frame := _volume.get_frame().inverse() * part._frame()
	var rotation := frame.basis.get_rotation_quaternion()
	if known != null:
		if frame.is_equal_approx(known):
			return known
		AirlaneNative.move_thing(_world, Role.PART, name_of(id), frame.origin, rotation)
		return frame
	# CSG nodes are complete only after their first frame.
	if _unbaked.has(id) or Engine.get_process_frames() == part._entered_frame:
		return null
	var map: Variant = _map_of(part)
	if map != null and AirlaneNative.set_part(_world, name_of(id), map, frame.origin, rotation, part.moving):
		return frame
	_unbaked[id] = true
	return null


func _map_of(part: AirlanePart3D) -> Variant:
	var level := Level.new(_volume, part)
	var key := level.fingerprint()
	if level.shapes.is_empty():
		push_warning("%s: its parent has no colliders" % part.get_path())
	elif not _maps.has(key):
		_maps[key] = AirlaneNative.bake(level.shapes, level.options, func(_done: float) -> bool: return false)
		if _maps[key] == null:
			push_error("%s: %s" % [part.get_path(), level.explain(AirlaneNative.last_error())])
	return _maps.get(key)


# A link that leaves this volume is not part of its world.
func _send_link(link: AirlaneLink3D, known: Variant) -> Variant:
	if not link.enabled or not is_instance_valid(link.exit) or not link.exit.is_inside_tree():
		return null
	var from := link.global_position * _volume.get_frame()
	var to := link.exit.global_position * _volume.get_frame()
	if not _volume.get_bounds().has_point(from) or not _volume.get_bounds().has_point(to):
		return null
	var cost := link.cost if link.cost > 0 else -1.0
	var options := {two_way = link.two_way, cost = cost, tags = link.tags.duplicate()}
	var state := [from, to, options]
	if known != null and state == known:
		return known
	if not AirlaneNative.set_link(_world, name_of(link.get_instance_id()), from, to, options):
		push_error("%s: %s" % [link.get_path(), AirlaneNative.last_error()])
	return state
