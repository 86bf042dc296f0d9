extends "scene_test.gd"


func test_a_hole_or_a_switch_opens_a_wall():
	var wall = add_wall()
	var volume = add_volume()
	await until_baked(volume)
	var blast = add_body(box(Vector3(4, 3, 3)), Vector3(0, 2, 0), Area3D.new())
	blast.add_child(AirlaneHole3D.new())
	expect(volume.find_path(LEFT, RIGHT).points.size() == 2, "a hole")
	blast.position.y = 5
	expect(volume.find_path(LEFT, RIGHT).points.size() > 2, "a hole that has moved")
	blast.free()
	volume.set_collider_enabled(wall, false)
	expect(volume.find_path(LEFT, RIGHT).points.size() == 2, "a collider that is off")
	volume.set_collider_enabled(wall, true)
	expect(is_clear(volume.find_path(LEFT, RIGHT).points), "a collider that is on again")


func test_nodes_and_bodies_go_through_a_link():
	add_body(box(Vector3(1, 40, 40)))
	var volume = add_volume({size = Vector3(30, 10, 20)})
	var link = AirlaneLink3D.new()
	link.position = Vector3(-4, 2, 3)
	link.exit = Marker3D.new()
	link.exit.position = Vector3(8, 0, 0)
	link.add_child(link.exit)
	add_child(link)
	await until_baked(volume)
	expect(volume.find_path(LEFT, RIGHT).status == Status.UNREACHABLE, "a path must ask")
	expect(volume.find_path(LEFT, RIGHT, {links = true}).links == {1: link}, "a path's links")
	for npc in [Node3D.new(), CharacterBody3D.new()]:
		var agent = add_agent(LEFT, npc)
		var heard = []
		agent.link_reached.connect(func(which, exit): heard.append([which, exit]))
		agent.move_to(RIGHT)
		await expect_arrival(agent, RIGHT)
		expect(heard == [[link, Vector3(4, 2, 3)]], str(heard))
		npc.free()


class Ship:
	extends Node3D

	func _physics_process(seconds):
		position.z += 2 * seconds


func test_an_agent_boards_a_moving_part_and_is_carried():
	add_volume({size = Vector3(60, 20, 100)})
	var ship = Ship.new()
	add_body(box(Vector3(0.5, 6, 6)), Vector3(-3, 0, 0), StaticBody3D.new(), ship)
	add_body(box(Vector3(6, 0.5, 6)), Vector3(0, -3, 0), StaticBody3D.new(), ship)
	var part = AirlanePart3D.new()
	ship.add_child(part)
	add_child(ship)
	var agent = add_agent(Vector3(-15, 0, 0))
	agent.move_to_part(part, Vector3(1, 0, 0))
	await agent.arrived
	for frame in 120:
		await get_tree().physics_frame
	var miss = agent.get_parent().position.distance_to(ship.position + Vector3(1, 0, 0))
	expect(miss < 0.3, "it is %s from its place" % miss)


func test_a_volume_loads_a_map_file():
	var wall = add_wall()
	var baker = add_volume()
	await until_baked(baker)
	FileAccess.open("user://wall.airmap", FileAccess.WRITE).store_buffer(baker._info.file)
	baker.free()
	wall.free()
	var volume = add_volume({map_file = "user://wall.airmap"})
	await until_baked(volume)
	expect(volume.find_path(LEFT, RIGHT).points.size() > 2, "the file's wall")
