extends Node3D
# What the tests build their scenes from. Godot's own physics judges their paths.

const LEFT = Vector3(-8, 2, 0)
const RIGHT = Vector3(8, 2, 0)
const Status = AirlaneVolume3D.PathStatus


func expect(holds, what = ""):
	if not holds:
		print("FAILED: ", what, " ", get_stack().slice(1, 2))
	return holds


static func box(size):
	var shape = BoxShape3D.new()
	shape.size = size
	return shape


func add_body(shape, at = Vector3.ZERO, body = StaticBody3D.new(), parent = self):
	var collider = CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.position = at
	parent.add_child(body)
	return body


func add_wall(parent = self):
	return add_body(box(Vector3(1, 10, 10)), Vector3(0, 2, 0), StaticBody3D.new(), parent)


# A wall across all of a volume of this size, with one doorway.
func add_rooms():
	for side in [-1, 1]:
		add_body(box(Vector3(1, 20, 20)), Vector3(0, 0, 11.5 * side))
	return add_volume({size = Vector3(30, 10, 20)})


func add_volume(settings = {}, parent = self):
	var volume = AirlaneVolume3D.new()
	for key in settings:
		volume.set(key, settings[key])
	parent.add_child(volume)
	return volume


func add_agent(at = LEFT, npc = Node3D.new(), parent = self):
	var agent = AirlaneAgent3D.new()
	npc.add_child(agent)
	npc.position = at
	parent.add_child(npc)
	return agent


func until_baked(volume):
	while volume.is_baking():
		await get_tree().physics_frame
	return expect(volume.is_baked(), volume.get_bake_error())


func touches(at, radius = 0.48, mask = 1):
	var query = PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.shape.radius = radius
	query.transform.origin = at
	query.collision_mask = mask
	return not get_world_3d().direct_space_state.intersect_shape(query, 1).is_empty()


func is_clear(points):
	for i in range(1, points.size()):
		var steps = ceili(points[i - 1].distance_to(points[i]) * 10) + 1
		for step in steps + 1:
			if touches(points[i - 1].lerp(points[i], float(step) / steps)):
				return false
	return true


# Ticks until the agent emits `arrived` or `failed`, and returns "arrived" or the reason.
func outcome(agent, frames = 1200):
	var heard = []
	var on_arrived = func(): heard.append("arrived")
	var on_failed = func(reason): heard.append(reason)
	agent.arrived.connect(on_arrived)
	agent.failed.connect(on_failed)
	while heard.is_empty() and frames > 0:
		await get_tree().physics_frame
		if agent._crowd:
			frames -= 1
			if not agent.walks and not expect(not touches(agent.get_parent().global_position), "a hit"):
				break
		# A server's steps take real time.
		if ProjectSettings.get_setting("airlane/server"):
			OS.delay_msec(2)
	agent.arrived.disconnect(on_arrived)
	agent.failed.disconnect(on_failed)
	return heard[0] if heard else "nothing"


func expect_arrival(agent, goal):
	var result = await outcome(agent)
	expect(result == "arrived", result)
	var at = agent.get_parent().global_position
	expect(at.distance_to(goal) < 0.6, "it stopped at %s" % at)
