extends "scene_test.gd"


func play(frames):
	for frame in frames:
		await get_tree().physics_frame
		if ProjectSettings.get_setting("airlane/server"):
			OS.delay_msec(2)


func test_an_aircraft_banks_round_a_wall_and_circles():
	add_wall()
	var volume = add_volume({size = Vector3(60, 10, 60)})
	await until_baked(volume)
	var path = volume.find_path(LEFT, RIGHT, {min_speed = 5, turn_radius = 4, arrive_heading = Vector3.BACK})
	expect(is_clear(path.points) and path.headings[-1].is_equal_approx(Vector3.BACK), path.message)
	expect(path.times.size() == path.points.size() and path.banks.size() == path.points.size(), "its arrays")

	var agent = add_agent()
	agent.min_speed = 5
	agent.turn_radius = 4
	agent.move_to(RIGHT)
	await expect_arrival(agent, RIGHT)
	await play(300)
	var before = agent.velocity
	await play(5)
	expect(absf(agent.velocity.length() - 5) < 0.1, "it flies on")
	expect(agent.get_parent().global_basis.y.dot((agent.velocity - before).normalized()) > 0.25, "it leans inward")


func test_an_agent_waits_for_a_scheduled_door():
	var volume = add_rooms()
	var hinge = Node3D.new()
	hinge.position = Vector3(0, 0, -2)
	add_child(hinge)
	add_body(box(Vector3(0.5, 12, 4)), Vector3(0, 0, 2), AnimatableBody3D.new(), hinge).sync_to_physics = false
	var schedule = AirlaneSchedule3D.new()
	schedule.times = [5.0, 6.0]
	schedule.poses.assign([hinge.transform, hinge.transform.rotated_local(Vector3.UP, PI / 2)])
	hinge.add_child(schedule)
	await until_baked(volume)
	AirlaneVolume3D.clock = 0
	expect(volume.find_path(LEFT, RIGHT, {speed = 6}).times[-1] > 6, "a timed path")
	var agent = add_agent()
	agent.move_to(RIGHT)
	await expect_arrival(agent, RIGHT)
	expect(AirlaneVolume3D.clock > 6 and AirlaneVolume3D.clock < 10, "it arrives at %f" % AirlaneVolume3D.clock)
	expect(hinge.transform.is_equal_approx(schedule.poses[1]), "the door has swung")


func test_agents_hide_from_a_node_and_keep_it_in_sight():
	add_wall()
	var volume = add_volume()
	var player = Node3D.new()
	player.position = LEFT * 2
	add_child(player)
	await until_baked(volume)
	var is_seen = func(point):
		var ray = PhysicsRayQueryParameters3D.create(player.position, point)
		return get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
	var cover = Array(volume.find_cover(LEFT, [player.position], 20, 3))
	expect(cover.size() == 3 and not cover.any(is_seen), "cover")
	var vantage = Array(volume.find_vantage(RIGHT, player.position, 3, 6, 2))
	expect(vantage.size() == 2 and vantage.all(is_seen), "vantage")

	var hider = add_agent(LEFT)
	var watcher = add_agent(RIGHT)
	hider.hide_from([player])
	watcher.keep_in_sight(player, 3, 6)
	for side in [LEFT, RIGHT]:
		player.position = side * 2
		await play(600)
		expect(not is_seen.call(hider.get_parent().position), "it hides")
		expect(watcher.get_parent().position.distance_to(player.position) < 6, "it watches")
