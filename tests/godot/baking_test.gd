extends "scene_test.gd"


func _every_shape():
	var hull = ConvexPolygonShape3D.new()
	hull.points = [Vector3(-1, -1, -1), Vector3(2, 0, 0), Vector3(0, 2, 0), Vector3(0, 0, 2)]
	var terrain = HeightMapShape3D.new()
	terrain.map_width = 4
	terrain.map_depth = 3
	terrain.map_data = [0, 2, 0, 1, 2, 0, 2, 0, -1, 1, 0, 2]
	return [
		box(Vector3(1, 3, 2)), SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new(),
		hull, TorusMesh.new().create_trimesh_shape(), terrain,
	]


# The paths must be clear, and free space must reach to within two voxels of what physics says.
func _expect_same_as_physics(volume, center, what):
	var random = RandomNumberGenerator.new()
	random.seed = 1
	var blocked = 0
	for i in 150:
		var way = Vector3(random.randfn(), random.randfn(), random.randfn()).normalized()
		var path = volume.find_path(center + way * 8, center - way * 8)
		expect(path.status == Status.COMPLETE and is_clear(path.points), [what, path])
		blocked += int(path.points.size() > 2)
		var point = center + way * random.randf_range(3, 5)
		var free = volume.nearest_free(point)
		expect(free.distance_to(point) < 0.001 or touches(free, 1.1), [what, point])
	expect(blocked > 30, [what, blocked])


func test_every_kind_of_shape_blocks_as_it_does_in_physics():
	var volume = add_volume({size = Vector3.ONE * 30})
	for shape in _every_shape():
		var body = add_body(shape, Vector3(1, 0, 1))
		body.rotation = Vector3(0.3, 1, 0.2)
		body.scale = Vector3.ONE * 1.5
		body.get_child(0).position.y = -0.25
		volume.bake()
		await until_baked(volume)
		_expect_same_as_physics(volume, body.position, shape)
		body.free()


func test_csg_grid_maps_and_polygons_block_too():
	var volume = add_volume({size = Vector3.ONE * 30})
	var csg = CSGBox3D.new()
	csg.size = Vector3(5, 5, 1)
	csg.use_collision = true
	var hole = CSGSphere3D.new()
	hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	hole.radius = 1.5
	hole.position.x = 1.5
	csg.add_child(hole)

	var grid = GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(3)
	grid.mesh_library.set_item_mesh(3, BoxMesh.new())
	grid.mesh_library.set_item_shapes(3, [box(Vector3(3, 1, 1)), Transform3D().translated(Vector3.DOWN)])
	grid.cell_scale = 1.25
	grid.set_cell_item(Vector3i(0, 0, 0), 3, 16)
	grid.set_cell_item(Vector3i(-1, -1, -1), 3, 5)

	var prism = StaticBody3D.new()
	prism.add_child(CollisionPolygon3D.new())
	prism.get_child(0).polygon = [Vector2(-2, -2), Vector2(3, -2), Vector2(0.5, 0), Vector2(-2, 3)]
	for node in [csg, grid, prism]:
		add_child(node)
		volume.bake()
		await until_baked(volume)
		_expect_same_as_physics(volume, Vector3.ZERO, node)
		node.free()


func test_a_world_boundary_is_a_floor_without_end():
	add_body(WorldBoundaryShape3D.new())
	add_body(box(Vector3(1, 10, 30)), Vector3(0, 4, 0))
	var volume = add_volume()
	await until_baked(volume)
	var path = volume.find_path(Vector3(-3, 1, 0), Vector3(3, 1, 0))
	expect(path.status == Status.COMPLETE and is_clear(path.points), path)
	expect(volume.find_path(LEFT, Vector3(20, -9, 35)).status == Status.GOAL_BLOCKED)


func test_layers_and_kinds_of_body_decide_what_is_baked():
	var wall = add_wall()
	wall.collision_layer = 4
	add_body(box(Vector3.ONE * 3), Vector3(-3, 2, 0), Area3D.new())
	add_body(box(Vector3.ONE * 3), Vector3(3, 2, 0), CharacterBody3D.new())
	add_body(box(Vector3.ONE * 3), Vector3(0, 2, 0)).get_child(0).disabled = true
	var with_wall = add_volume()
	var without = add_volume({collision_mask = 3})
	await until_baked(with_wall)
	await until_baked(without)
	expect(with_wall.find_path(LEFT, RIGHT).points.size() > 2)
	expect(without.find_path(LEFT, RIGHT).points.size() == 2)


func test_a_saved_map_is_used_anywhere_but_only_while_it_is_true():
	var room = Node3D.new()
	add_child(room)
	var wall = add_wall(room)
	var volume = add_volume({}, room)
	while not volume._loader:
		await get_tree().physics_frame
	var map = volume._loader.map
	await until_baked(volume)
	ResourceSaver.save(map, "user://room.res")
	volume.free()

	room.transform = Transform3D(Basis(Vector3.UP, 0.7), Vector3(100.3, 5, -20.1))
	for is_true in [true, false]:
		volume = add_volume({map = load("user://room.res")}, room)
		while not volume._loader:
			await get_tree().physics_frame
		var loader = volume._loader
		await until_baked(volume)
		expect(loader.has_baked != is_true, is_true)
		var path = volume.find_path(room.transform * LEFT, room.transform * RIGHT)
		expect(path.points.size() > 2 and is_clear(path.points), path)
		volume.free()
		wall.position.z += 2


func test_wrong_set_ups_say_what_is_wrong():
	var volume = add_volume({bake_on_start = false})
	expect("nothing to bake" in volume._get_configuration_warnings()[0])
	expect("not baked yet" in volume.find_path(LEFT, RIGHT).message)
	var flat = ConvexPolygonShape3D.new()
	flat.points = [Vector3.ZERO, Vector3.UP, Vector3.RIGHT, Vector3(1, 1, 0)]
	add_body(flat, Vector3.ZERO, AnimatableBody3D.new()).name = "Sheet"
	expect("Sheet is baked where" in volume._get_configuration_warnings()[0])
	volume.bake()
	var reason = await volume.bake_failed
	expect(reason.begins_with("../Sheet: hull points"), reason)

	var holder = Node.new()
	add_child(holder)
	for node in [AirlaneAgent3D.new(), AirlaneObstacle3D.new(), AirlaneZone3D.new()]:
		holder.add_child(node)
		expect("parent" in node._get_configuration_warnings()[0], node)
		node.free()
