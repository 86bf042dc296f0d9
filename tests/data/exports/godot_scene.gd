# Writes godot.glb, as the editor's Scene > Export As > glTF 2.0 Scene does, and godot.rays: the rays that hit
# something in Godot's own physics, each as its start and the place where it hit. In an empty project, run:
#   godot --headless -s godot_scene.gd
extends SceneTree

var level := Node3D.new()


func add(node: Node3D, parent: Node, at := Vector3.ZERO, turn := Vector3.ZERO) -> Node3D:
	parent.add_child(node, true)
	node.owner = level
	node.position = at
	node.rotation = turn
	return node


func add_collider(shape: Shape3D, at: Vector3, turn := Vector3.ZERO, body: Node3D = null) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	add(collider, add(body if body else StaticBody3D.new(), level, at, turn))


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func add_colliders() -> void:
	add_collider(box(Vector3(40, 1, 40)), Vector3(0, -0.5, 0))
	add_collider(box(Vector3(1, 6, 8)), Vector3(-14, 3, -12), Vector3(0.2, 0.6, 0))
	var capsule := CapsuleShape3D.new()
	capsule.radius = 1.5
	capsule.height = 8
	add_collider(capsule, Vector3(-4, 4, -12), Vector3(0, 0, 0.5))
	var sphere := SphereShape3D.new()
	sphere.radius = 2
	add_collider(sphere, Vector3(4, 5, -12))
	var cylinder := CylinderShape3D.new()
	cylinder.radius = 2
	cylinder.height = 5
	add_collider(cylinder, Vector3(13, 3, -12), Vector3(0.4, 0, 0))
	var torus := TorusMesh.new()
	torus.inner_radius = 2
	torus.outer_radius = 4
	torus.rings = 10
	torus.ring_segments = 5
	add_collider(torus.create_trimesh_shape(), Vector3(-12, 5, 0), Vector3(1.2, 0, 0))
	var prism := PrismMesh.new()
	prism.size = Vector3(4, 5, 3)
	add_collider(prism.create_convex_shape(), Vector3(12, 2.5, 0))
	# A trigger, which must not block.
	add_collider(box(Vector3(4, 4, 4)), Vector3(0, 4, 0), Vector3.ZERO, Area3D.new())


func add_doorway() -> void:
	var wall := CSGBox3D.new()
	wall.size = Vector3(10, 6, 1)
	wall.use_collision = true
	var door := CSGBox3D.new()
	door.size = Vector3(3, 4, 2)
	door.operation = CSGShape3D.OPERATION_SUBTRACTION
	add(door, add(wall, level, Vector3(-10, 3, 12)), Vector3(0, -1, 0))


func add_grid() -> void:
	var block := BoxMesh.new()
	block.size = Vector3(2, 2, 1)
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, block)
	grid.mesh_library.set_item_shapes(0, [box(block.size), Transform3D()])
	for i in 6:
		grid.set_cell_item(Vector3i(i % 3, i / 3, 0), 0, 16 if i == 4 else 0)
	add(grid, level, Vector3(6, 0, 10), Vector3(0, -0.3, 0))


func write_rays() -> void:
	var file := FileAccess.open("godot.rays", FileAccess.WRITE)
	var space := root.world_3d.direct_space_state
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var things := level.get_children()
	for i in 40 * things.size():
		var around := Vector3(random.randfn(), random.randf(), random.randfn()).normalized()
		var aim: Vector3 = things[i % things.size()].position
		aim += Vector3(random.randfn(0, 1.5), random.randfn(1, 1.5), random.randfn(0, 1.5))
		var from := aim + 10 * around
		var ray := PhysicsRayQueryParameters3D.create(from, aim - 10 * around)
		ray.hit_from_inside = true  # Such a hit has no normal, and is left out.
		var hit := space.intersect_ray(ray)
		if hit and hit.normal != Vector3.ZERO and from.y > 0:
			var at: Vector3 = hit.position
			file.store_line("%.4f %.4f %.4f %.4f %.4f %.4f" % [from.x, from.y, from.z, at.x, at.y, at.z])


func _initialize() -> void:
	root.add_child(level)
	add_colliders()
	add_doorway()
	add_grid()
	for i in 5:
		await physics_frame
	write_rays()
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_scene(level, state)
	quit(document.write_to_filesystem(state, "godot.glb"))
