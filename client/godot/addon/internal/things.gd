extends RefCounted
# Keeps one world's obstacles, schedules, zones and holes the same as the scene's.

const Colliders := preload("colliders.gd")
const Thing := preload("thing.gd")


# What the world was last told of one shape.
class Sent:
	var name: String
	var role: int
	var shape: Shape3D
	var transform: Transform3D
	var options: Dictionary
	var is_in_world := false

	func forget_shape() -> void:
		options = {}


var _volume: AirlaneVolume3D
var _world: int
var _sent: Dictionary[int, Array] = {}  # By the node's instance id.


func _init(volume: AirlaneVolume3D, world: int) -> void:
	_volume = volume
	_world = world


# Returns whether anything has changed.
func sync() -> bool:
	var to_local := _volume.get_frame().inverse()
	var has_changed := false
	var has_schedules := false
	var gone := _sent
	_sent = {}
	for thing: Thing in _volume.get_tree().get_nodes_in_group(Thing.GROUP):
		if thing.get_viewport().find_world_3d() != _volume.get_world_3d():
			continue
		if thing is AirlaneSchedule3D:
			has_schedules = true
			thing._keep_time(AirlaneVolume3D.clock)
		var id := thing.get_instance_id()
		var known: Array = gone.get(id, [])
		var parts := thing._parts(_volume.collision_mask)
		while known.size() < parts.size():
			known.append(Sent.new())
			known[-1].name = "%s-%d" % [_label_of(thing), known.size()]
			known[-1].role = thing._role()
		for i in parts.size():
			if _send(known[i], thing, parts[i].shape, to_local * parts[i].transform):
				has_changed = true
		_sent[id] = known.slice(0, parts.size())
		gone[id] = known.slice(parts.size())
	for leftovers: Array in gone.values():
		for sent: Sent in leftovers:
			_remove(sent)
			has_changed = true
	if has_schedules:
		AirlaneNative.set_clock(_world, AirlaneVolume3D.clock)
	return has_changed


# A failure's reason then names the node that is in the way.
static func _label_of(thing: Thing) -> String:
	var label := str(thing.get_parent().name)
	label = RegEx.create_from_string("[^A-Za-z0-9_]").sub(label, "_", true)
	return "%s-%x" % [label.left(64), thing.get_instance_id()]


func _send(sent: Sent, thing: Thing, shape: Shape3D, transform: Transform3D) -> bool:
	var options := thing._options()
	var is_known := sent.shape == shape and sent.options == options
	if is_known and sent.transform.is_equal_approx(transform):
		return false
	# Working a scheduled shape back to its first pose has rounding errors.
	if is_known and sent.role == Thing.Role.BODY and _is_near(sent.transform, transform):
		return false
	var before := sent.transform.basis
	var now := transform.basis
	sent.transform = transform
	var is_rigid := (before.transposed() * before).is_equal_approx(now.transposed() * now)
	if is_known and is_rigid and sent.is_in_world and sent.role not in [Thing.Role.HOLE, Thing.Role.BODY]:
		var rotation := now.get_rotation_quaternion()
		AirlaneNative.move_thing(_world, sent.role, sent.name, transform.origin, rotation)
		return true

	sent.shape = shape
	sent.options = options
	if not shape.changed.is_connected(sent.forget_shape):
		shape.changed.connect(sent.forget_shape)
	options = options.merged({keys = thing._keys_for(transform, _volume.get_frame().inverse())})
	var form := Colliders.describe(shape, transform)
	if form.is_empty():
		_remove(sent)
	elif AirlaneNative.set_thing(_world, sent.role, sent.name, form, options):
		sent.is_in_world = true
	else:
		push_error("%s: %s" % [thing.get_path(), AirlaneNative.last_error()])
		_remove(sent)
	return true


static func _is_near(a: Transform3D, b: Transform3D) -> bool:
	return a.origin.distance_to(b.origin) < 0.01 and a.basis.is_equal_approx(b.basis)


func _remove(sent: Sent) -> void:
	if sent.is_in_world:
		AirlaneNative.remove_thing(_world, sent.role, sent.name)
	sent.is_in_world = false
