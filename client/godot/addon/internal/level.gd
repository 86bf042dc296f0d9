extends RefCounted
# All that the bake of a volume, or of one of its parts, depends on, in its own space. A thread may read it.

const Colliders := preload("colliders.gd")

var shapes: Array[Dictionary] = []
var sources: Array[NodePath] = []  # The collider of each shape.
var options: Dictionary


func _init(volume: AirlaneVolume3D, piece: AirlanePart3D = null) -> void:
	options = {
		voxel_size = volume.voxel_size,
		radii = volume.agent_radii,
		walkers = volume.walkers,
		padding = volume.padding,
		bounds = AABB(-volume.size / 2, volume.size),
	}
	var to_local := (piece._frame() if piece else volume.get_frame()).inverse()
	var root: Node = piece.get_parent() if piece else volume
	var parts: Array[Colliders.Part] = []
	for collider in _colliders_of(root, volume.collision_mask) if piece else volume.find_colliders():
		parts.append_array(Colliders.parts_of(collider))
	var boundaries: Array[Colliders.Part] = []
	for part in parts:
		part.transform = to_local * part.transform
		if part.shape is WorldBoundaryShape3D:
			boundaries.append(part)
		else:
			_add(Colliders.describe(part.shape, part.transform), root.get_path_to(part.node))

	if piece:
		options.voxel_size = volume._info.voxel_size
		options.walkers = []
		options.bounds = AABB()
	elif volume.size == Vector3.ZERO and (shapes.is_empty() or not boundaries.is_empty()):
		options.bounds = _bounds_of(parts).grow(volume.padding)
	for part in boundaries:
		var plane: Plane = (part.transform * part.shape.plane.normalized()).normalized()
		_add(Colliders.describe_boundary(plane, options.bounds), root.get_path_to(part.node))


# It forgives the rounding that comes of placing the same scene somewhere else.
func fingerprint() -> int:
	var facts := [options]
	for shape in shapes:
		facts.append(shape.values().map(_rounded))
	return facts.hash()


# Puts the collider's path in place of a shape's index.
func explain(error: String) -> String:
	if not error.begins_with("shape "):
		return error
	return str(sources[error.get_slice(":", 0).to_int()], error.substr(error.find(":")))


func _add(shape: Dictionary, source: NodePath) -> void:
	if not shape.is_empty():
		shapes.append(shape.merged({name = str(source)}))
		sources.append(source)


# A part's own body counts, whatever moves it.
static func _colliders_of(root: Node, mask: int) -> Array[Node3D]:
	var found: Array[Node3D] = []
	if (root is RigidBody3D or root is CharacterBody3D) and root.collision_layer & mask != 0:
		found.append(root)
	Colliders.find_static(root, mask, found)
	return found


# They include the volume's origin, and the nearest point of each boundary.
static func _bounds_of(parts: Array[Colliders.Part]) -> AABB:
	var bounds := AABB()
	for part in parts:
		if part.shape is WorldBoundaryShape3D:
			bounds = bounds.expand(part.transform * part.shape.plane.normalized().get_center())
		else:
			bounds = bounds.merge(part.transform * part.shape.get_debug_mesh().get_aabb())
	return bounds


static func _rounded(value: Variant) -> Variant:
	if value is Quaternion:
		return [_rounded(value * Vector3(16, 0, 0)), _rounded(value * Vector3(0, 16, 0))]
	return Vector3i((value * 1024).round()) if value is Vector3 else value
