extends RefCounted
# Finds a scene's colliders, and describes their shapes as the C API wants them.

enum Kind { SPHERE = 1, BOX, CAPSULE, CYLINDER, HULL, MESH, HEIGHTMAP }

const LEAST_SIZE := 0.001


# One shape of a collider, in global space.
class Part:
	var node: Node3D
	var shape: Shape3D
	var transform: Transform3D

	func _init(of: Node3D, its_shape: Shape3D, local: Transform3D) -> void:
		node = of
		shape = its_shape
		transform = of.global_transform * local


# Whether the node has shapes that physics can collide with.
static func is_collider(node: Node) -> bool:
	if node is CSGShape3D:
		return node.is_root_shape() and node.use_collision
	return node is CollisionObject3D or node is GridMap


static func has_child_of(node: Node, type: Script) -> bool:
	for child in node.get_children():
		if is_instance_of(child, type):
			return true
	return false


# Appends the colliders at and under the node that never move, and are on one of the mask's layers.
static func find_static(node: Node, mask: int, found: Array[Node3D]) -> void:
	if is_collider(node) and node.collision_layer & mask != 0:
		if node is StaticBody3D or node is not CollisionObject3D:
			found.append(node)
	for child in node.get_children():
		var moves := (
			has_child_of(child, AirlaneObstacle3D)
			or has_child_of(child, AirlaneAgent3D)
			or has_child_of(child, AirlanePart3D)
			or child is RigidBody3D
			or child is CharacterBody3D
		)
		var has_own_world: bool = child is Viewport and child.own_world_3d
		if not moves and not has_own_world and not child.is_queued_for_deletion():
			find_static(child, mask, found)


# Making a CSG node's shape is slow, so `csg_shapes` keeps each until its mesh changes.
static func parts_of(node: Node3D, csg_shapes := {}) -> Array[Part]:
	var parts: Array[Part] = []
	if node is CollisionObject3D:
		for holder: int in node.get_shape_owners():
			if node.is_shape_owner_disabled(holder):
				continue
			for i: int in node.shape_owner_get_shape_count(holder):
				var shape: Shape3D = node.shape_owner_get_shape(holder, i)
				parts.append(Part.new(node, shape, node.shape_owner_get_transform(holder)))
	elif node is CSGShape3D:
		var mesh: Array = node.get_meshes()
		if mesh.is_empty():
			return parts
		if not csg_shapes.has(node) or csg_shapes[node][0] != mesh[1]:
			csg_shapes[node] = [mesh[1], node.bake_collision_shape()]
		parts.append(Part.new(node, csg_shapes[node][1], Transform3D.IDENTITY))
	elif node.mesh_library:
		var items: PackedInt32Array = node.mesh_library.get_item_list()
		for cell: Vector3i in node.get_used_cells():
			if not items.has(node.get_cell_item(cell)):
				continue
			var turn: Basis = node.get_cell_item_basis(cell)
			var place := Transform3D(turn.scaled(Vector3.ONE * node.cell_scale), node.map_to_local(cell))
			var shapes: Array = node.mesh_library.get_item_shapes(node.get_cell_item(cell))
			for i in range(0, shapes.size(), 2):
				if shapes[i]:
					parts.append(Part.new(node, shapes[i], place * shapes[i + 1]))
	return parts


# Empty for a shape that has no volume or no limit, or is scaled to nothing.
static func describe(shape: Shape3D, transform: Transform3D) -> Dictionary:
	var form := _form_of(shape)
	if form.is_empty() or transform.basis.determinant() == 0:
		return {}
	var rotation := transform.basis.get_rotation_quaternion()
	var stretch := Basis(rotation.inverse()) * transform.basis
	if form.kind == Kind.BOX and not stretch.is_equal_approx(Basis.from_scale(stretch.get_scale())):
		# A parent's uneven scale has sheared it.
		var box := AABB(-form.size / 2, form.size)
		form = {kind = Kind.HULL, points = PackedVector3Array(range(8).map(box.get_endpoint))}
	if form.has("points"):
		form.points = Transform3D(stretch) * form.points
	else:
		form.scale = stretch.get_scale()
	form.position = transform.origin
	form.rotation = rotation
	return form


# A box that fills all of the solid side of a WorldBoundaryShape3D within the bounds.
static func describe_boundary(plane: Plane, bounds: AABB) -> Dictionary:
	var reach := bounds.size.length() + absf(plane.distance_to(bounds.get_center()))
	return {
		kind = Kind.BOX,
		size = Vector3.ONE * 2 * reach,
		position = plane.project(bounds.get_center()) - plane.normal * reach,
		rotation = Quaternion(Vector3.UP, plane.normal),
	}


static func _form_of(shape: Shape3D) -> Dictionary:
	if shape is BoxShape3D:
		return {kind = Kind.BOX, size = shape.size.maxf(LEAST_SIZE)}
	if shape is SphereShape3D:
		return {kind = Kind.SPHERE, radius = maxf(shape.radius, LEAST_SIZE)}
	if shape is CapsuleShape3D or shape is CylinderShape3D:
		var caps: float = 2 * shape.radius if shape is CapsuleShape3D else 0.0
		return {
			kind = Kind.CAPSULE if shape is CapsuleShape3D else Kind.CYLINDER,
			radius = maxf(shape.radius, LEAST_SIZE),
			length = maxf(shape.height - caps, LEAST_SIZE),
		}
	if shape is ConvexPolygonShape3D and not shape.points.is_empty():
		return {kind = Kind.HULL, points = shape.points}
	if shape is ConcavePolygonShape3D and not shape.get_faces().is_empty():
		# Godot's triangles are clockwise, and Airlane's are not.
		var points: PackedVector3Array = shape.get_faces()
		points.reverse()
		return {kind = Kind.MESH, points = points}
	if shape is HeightMapShape3D and shape.map_width > 1 and shape.map_depth > 1:
		return {kind = Kind.HEIGHTMAP, columns = shape.map_width, heights = shape.map_data}
	return {}
