@tool
extends Node
# What obstacles, schedules, zones and holes have in common: they stand for the colliders at and under their parent.

enum Role { OBSTACLE, ZONE, BODY, HOLE, PART, LINK }

const Colliders := preload("colliders.gd")

const GROUP := &"_airlane_things"

## Names by which agents pick this out. Each is made of letters, digits or any of [code]_-.:[/code]
@export var tags: PackedStringArray
## Turn this off to take it out of the world, as for a door that is open.
@export var enabled := true

var _colliders: Array[Node3D] = []
var _are_colliders_known := false
var _csg_shapes := {}


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		_are_colliders_known = false
		add_to_group(GROUP)


func _get_configuration_warnings() -> PackedStringArray:
	_are_colliders_known = false
	if _parts(~0).is_empty() and enabled:
		return ["Its parent has no collider. Put this node under a body, an area or a CSG node."]
	return []


func _warnings_of_hollow_shapes() -> PackedStringArray:
	for part in _parts(~0):
		if part.shape is ConcavePolygonShape3D or part.shape is HeightMapShape3D:
			return ["It needs shapes with an inside, so not a mesh or a height map."]
	return []


# Its shapes now, for a volume with that collision mask.
func _parts(mask: int) -> Array[Colliders.Part]:
	if not _are_colliders_known:
		_are_colliders_known = true
		_colliders.clear()
		_csg_shapes.clear()
		_find_colliders(get_parent())
	var parts: Array[Colliders.Part] = []
	for collider in _colliders:
		if enabled and _counts(collider, mask) and Colliders.is_collider(collider):
			parts.append_array(Colliders.parts_of(collider, _csg_shapes))
	return parts


func _find_colliders(node: Node) -> void:
	if not node.child_order_changed.is_connected(_forget_colliders):
		node.child_order_changed.connect(_forget_colliders)
	if node is CollisionObject3D or node is CSGShape3D or node is GridMap:
		_colliders.append(node)
	for child in node.get_children():
		if child.is_inside_tree() and not Colliders.has_child_of(child, get_script()):
			_find_colliders(child)


func _forget_colliders() -> void:
	_are_colliders_known = false


# Subclasses replace these.
func _role() -> int:
	return Role.OBSTACLE


func _counts(_collider: Node3D, _mask: int) -> bool:
	return true


func _options() -> Dictionary:
	return {tags = tags.duplicate()}


# The schedule of the shape that starts at the first transform. The second leads into the volume's space.
func _keys_for(_first: Transform3D, _to_volume: Transform3D) -> Array[Dictionary]:
	return []
