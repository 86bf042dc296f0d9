extends "scene_test.gd"
# Frees nodes, and changes scenes, while Airlane's threads are at work. Any error that Godot prints fails these.


func _busy_scene():
	var scene = Node3D.new()
	for i in 40:
		add_body(box(Vector3(1, 30, 6)), Vector3(i % 8 * 4 - 14, 0, i * 7 % 30 - 15), StaticBody3D.new(), scene)
	add_body(box(Vector3.ONE), Vector3.UP * 20, RigidBody3D.new(), scene).add_child(AirlaneObstacle3D.new())
	add_volume({debug_paths = true}, scene)
	for i in 300:
		add_agent(Vector3(-20, i % 20, i / 20.0), Node3D.new(), scene).move_to(Vector3(20, i % 20, -i / 20.0))
	return scene


func _threads():
	return DirAccess.get_directories_at("/proc/self/task").size()


func test_changing_scene_in_a_bake_or_a_search_leaves_no_thread():
	var before = _threads()
	for frames in [0, 1, 3, -1, -2, -5]:
		var scene = _busy_scene()
		get_tree().root.add_child(scene)
		get_tree().current_scene = scene
		if frames < 0:
			await until_baked(scene.get_child(41))
		for frame in absi(frames):
			await get_tree().physics_frame
		var empty = PackedScene.new()
		var node = Node.new()
		empty.pack(node)
		node.free()
		get_tree().change_scene_to_packed(empty)
		await get_tree().scene_changed
		expect(not is_instance_valid(scene))
		get_tree().unload_current_scene()
	expect(_threads() <= before, [_threads(), before])


func test_the_others_arrive_while_agents_are_freed():
	add_wall()
	await until_baked(add_volume())
	var agents = range(60).map(func(i): return add_agent(LEFT + Vector3(-i % 6, i / 6.0, 0)))
	for agent in agents:
		agent.move_to(agent.get_parent().position + Vector3.RIGHT * 20)
	for i in range(1, 60):
		await get_tree().physics_frame
		agents[i].get_parent().free()
	await expect_arrival(agents[0], LEFT + Vector3.RIGHT * 20)


func test_a_signals_handler_may_free_the_volume_and_other_agents():
	var volume = add_volume()
	var first = add_agent(LEFT)
	var second = add_agent(RIGHT)
	first.move_to(LEFT)
	second.move_to(RIGHT)
	await first.arrived
	second.free()
	remove_child(volume)
	volume.queue_free()
	add_volume()
	first.move_to(RIGHT)
	await expect_arrival(first, RIGHT)
	await get_tree().physics_frame


func test_agents_keep_their_orders_through_a_rebake_and_a_new_parent():
	var volume = add_volume({size = Vector3.ONE * 40})
	var agent = add_agent()
	agent.max_speed = 0.1
	agent.move_to(RIGHT)
	await until_baked(volume)
	add_wall()
	volume.bake()
	await until_baked(volume)
	agent.get_parent().reparent(volume)
	agent.max_speed = 6
	await expect_arrival(agent, RIGHT)
