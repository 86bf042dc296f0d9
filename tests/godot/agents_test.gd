extends "scene_test.gd"


func test_a_volume_and_an_agent_fly_round_a_wall():
	add_wall()
	add_volume()
	var agent = add_agent()
	agent.move_to(RIGHT)
	await expect_arrival(agent, RIGHT)
	expect(-agent.get_parent().basis.z.x > 0.5, "it faces its way")


class SlidingBody:
	extends CharacterBody3D

	func _physics_process(_seconds):
		move_and_slide()


func test_bodies_get_a_velocity_whether_or_not_their_script_slides_them():
	add_body(box(Vector3(30, 1, 30)), Vector3(0, -0.5, 0))
	add_wall()
	add_volume()
	for body in [CharacterBody3D.new(), SlidingBody.new(), RigidBody3D.new()]:
		body.collision_layer = 2
		var agent = AirlaneAgent3D.new()
		add_body(SphereShape3D.new(), LEFT, body).add_child(agent)
		agent.move_to(RIGHT)
		await expect_arrival(agent, RIGHT)
		body.free()


func test_a_door_shuts_the_way_until_it_moves_or_is_disabled():
	add_rooms()
	var door = add_body(box(Vector3(1, 12, 4)), Vector3.ZERO, AnimatableBody3D.new())
	door.name = "Blast door"
	door.sync_to_physics = false
	door.add_child(AirlaneObstacle3D.new())
	var agent = add_agent()
	var ways_to_open = [
		func(open): door.position.z = 5 if open else 0,
		func(open): door.get_child(0).disabled = open,
		func(open): door.collision_layer = 0 if open else 1,
		func(open): door.get_child(0).shape.size.y = 0.5 if open else 12.0,
	]
	for open in ways_to_open:
		var goal = RIGHT if agent.get_parent().position.x < 0 else LEFT
		agent.move_to(goal)
		var reason = await outcome(agent)
		expect("Blast_door" in reason, reason)
		open.call(true)
		await expect_arrival(agent, goal)
		open.call(false)


func test_an_agent_keeps_out_of_a_forbidden_zone():
	add_volume()
	var zone = AirlaneZone3D.new()
	zone.tags = ["fire"]
	add_body(box(Vector3.ONE * 6), Vector3(0, 2, 0), Area3D.new()).add_child(zone)
	var agent = add_agent()
	agent.forbidden_zones = ["fire"]
	agent.move_to(RIGHT)
	while agent.get_parent().position.x < 0:
		await get_tree().physics_frame
	expect(agent.get_parent().position.distance_to(Vector3(0, 2, 0)) > 3.4)


func test_a_follower_tracks_its_target_and_tells_when_that_is_gone():
	add_wall()
	add_volume()
	var target = Marker3D.new()
	add_child(target)
	target.position = RIGHT
	var agent = add_agent()
	agent.follow(target, 0.3)
	await expect_arrival(agent, RIGHT)
	target.position = LEFT
	await expect_arrival(agent, LEFT)
	target.free()
	expect("does not exist" in await outcome(agent))


func test_an_agent_goes_on_from_where_a_script_puts_it():
	add_wall()
	await until_baked(add_volume())
	var agent = add_agent()
	agent.move_to(RIGHT)
	await outcome(agent, 10)
	agent.get_parent().position = RIGHT + Vector3.UP * 2
	agent.max_speed = 8
	expect(await outcome(agent, 5) == "nothing")
	agent.get_parent().position = RIGHT + Vector3.BACK
	expect(await outcome(agent, 60) == "arrived")


func test_a_script_may_repeat_orders_change_settings_and_nudge_on_every_frame():
	add_wall()
	await until_baked(add_volume())
	var agent = add_agent()
	var arrivals = []
	agent.arrived.connect(func(): arrivals.append(true))
	for frame in 360:
		agent.move_to(RIGHT + Vector3.UP * sin(frame) / 20)
		agent.max_speed = minf(5 + frame / 100.0, 6)
		agent.get_parent().position.y += 0.02 * cos(frame / 10.0)
		await get_tree().physics_frame
	expect(arrivals.size() == 1 and agent.get_parent().position.distance_to(RIGHT) < 0.6, arrivals)

	var passed = []
	agent.point_passed.connect(passed.append)
	for frame in 240:
		agent.patrol([RIGHT, RIGHT + Vector3.UP * 3, RIGHT + Vector3.RIGHT * 3])
		agent.priority = passed.size()
		await get_tree().physics_frame
	expect(passed.slice(0, 4) == [0, 1, 2, 0], passed)


class FallingBody:
	extends CharacterBody3D

	func _physics_process(seconds):
		velocity += get_gravity() * seconds
		move_and_slide()


func _add_character(shape, body = CharacterBody3D.new()):
	body.collision_layer = 2
	body.collision_mask = 5
	var agent = AirlaneAgent3D.new()
	add_body(shape, LEFT, body).add_child(agent)
	agent.move_to(RIGHT)
	return agent


func test_a_body_stays_put_with_no_volume_no_time_or_no_processing():
	var agent = _add_character(SphereShape3D.new(), FallingBody.new())
	var body = agent.get_parent()
	agent.failed.connect(func(_reason): pass)
	for frame in 120:
		await get_tree().physics_frame
	expect(body.position.distance_to(LEFT) < 0.05, body.position)
	await until_baked(add_volume())
	for pause in [
		func(on): Engine.time_scale = 0 if on else 1,
		func(on): body.process_mode = PROCESS_MODE_DISABLED if on else PROCESS_MODE_INHERIT,
	]:
		await outcome(agent, 20)
		pause.call(true)
		await outcome(agent, 2 if Engine.time_scale == 0 else 0)
		var at = body.position
		for frame in 20:
			await get_tree().physics_frame
		expect(body.position == at, [at, body.position])
		pause.call(false)
	await expect_arrival(agent, RIGHT)


func test_a_tall_body_ducks_goes_round_a_bystander_and_tells_when_it_cannot():
	add_body(box(Vector3(1, 8, 30)), Vector3(0, 6.55, 0))
	await until_baked(add_volume({size = Vector3(30, 12, 20)}))
	var bystander = add_body(CapsuleShape3D.new(), Vector3(-4, 2, 0), CharacterBody3D.new())
	bystander.collision_layer = 4
	var agent = _add_character(CapsuleShape3D.new())
	var stucks = []
	agent.stuck.connect(func(): stucks.append(true))
	agent.arrived.connect(func(): stucks.append(false))
	for frame in 600:
		await get_tree().physics_frame
	expect(stucks == [false], [stucks, agent.get_parent().position])

	add_body(box(Vector3(1, 50, 50)), Vector3(4, 0, 0))  # The bake does not know of it.
	agent.move_to(LEFT)
	for frame in 600:
		await get_tree().physics_frame
	expect(stucks == [false, true] and agent.state == AirlaneAgent3D.State.STUCK, stucks)


func test_each_agent_finds_its_own_volume():
	var agents = []
	for x in [0, 500]:
		var room = Node3D.new()
		room.position.x = x
		add_child(room)
		add_wall(room)
		add_volume({}, room)
		agents.append(add_agent(LEFT, Node3D.new(), room))
	for agent in agents:
		var goal = agent.get_parent().get_parent().position + RIGHT
		agent.move_to(goal)
		await expect_arrival(agent, goal)


func test_a_walker_keeps_to_the_ground():
	add_body(box(Vector3(30, 1, 30)), Vector3(0, -0.5, 0))
	add_wall()
	add_volume({walkers = PackedVector3Array([Vector3(0.4, 1.8, 0.3)])})
	var agent = add_agent(Vector3(-8, 0, 0))
	agent.walks = true
	agent.move_to(Vector3(8, 0, 0))
	await expect_arrival(agent, Vector3(8, 0, 0))


func test_failures_have_reasons():
	var agent = add_agent()
	agent.move_to(Vector3(900, 0, 0))
	expect("no AirlaneVolume3D" in await outcome(agent))
	add_volume()
	expect("bounds" in await outcome(agent))
	agent.radius = 3
	expect("radius" in await outcome(agent))
	agent.move_to(RIGHT)
	expect("radius" in await outcome(agent))
	expect(agent.state == AirlaneAgent3D.State.FAILED)


func test_500_agents_cross_a_wall_without_touching():
	add_wall()
	await until_baked(add_volume())
	var agents = []
	var arrivals = {}
	for i in 500:
		var start = Vector3(-6 - 1.5 * floori(i / 100.0), i % 10 * 1.5 - 5, floori(i % 100 / 10.0) * 1.5 - 7)
		agents.append(add_agent(start))
		agents[i].move_to(start + Vector3.RIGHT * 20)
		agents[i].arrived.connect(func(): arrivals[i] = true)
	var hits = 0
	for frame in 3000:
		await get_tree().physics_frame
		for i in range(frame % 10, 500, 10):
			hits += int(touches(agents[i].get_parent().position))
		if arrivals.size() == 500:
			break
	expect(arrivals.size() == 500 and hits == 0, [arrivals.size(), hits])


func test_one_setting_moves_the_world_to_a_server():
	ProjectSettings.set_setting("airlane/server", OS.get_environment("AIRLANE_SERVER"))
	await test_a_volume_and_an_agent_fly_round_a_wall()
	ProjectSettings.set_setting("airlane/server", "127.0.0.1:1")
	expect("127.0.0.1:1" in await add_volume().bake_failed)
	ProjectSettings.set_setting("airlane/server", "")


func test_the_samples_drones_catch_the_player():
	var game = load("res://addons/airlane/sample/chase.tscn").instantiate()
	add_child(game)
	await until_baked(game.get_node("AirlaneVolume3D"))
	for frame in 3600:
		await get_tree().physics_frame
		if game.catches >= game.DRONES:
			break
	expect(game.catches >= game.DRONES, game.catches)
