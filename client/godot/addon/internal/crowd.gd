extends RefCounted
# One world's agents, and the nodes that they follow. Its callers use global space.

signal world_lost

enum Event {
	ARRIVED,
	FAILED,
	STUCK,
	MOVING_AGAIN,
	PASSED_POINT,
	COMMAND_REFUSED,
	AT_LINK,
	UPDATE_REFUSED = 100,
	DISCONNECTED,
	CONNECTED,
	WORLD_REPLACED,
}
enum Order { STOP, MOVE_TO, FOLLOW_BODY, FOLLOW_AGENT, PATROL, WANDER, HIDE, KEEP_BODY_IN_SIGHT }

const Colliders := preload("colliders.gd")

const BODY := 2
const NOT_FOUND := 5
const AVOIDED_SECONDS := 10.0

var volume: AirlaneVolume3D

var _world: int
var _agents: Dictionary[int, AirlaneAgent3D] = {}
var _last_id := 0
var _targets: Dictionary[int, Array] = {}  # For each agent, the instance ids of the nodes in its order.
var _followers: Dictionary[int, int] = {}  # For each target, how many follow it.
var _bumped: Dictionary[int, float] = {}  # For each body that agents have run into, the seconds left.


func _init(of: AirlaneVolume3D, world: int) -> void:
	volume = of
	_world = world


# Returns the agent's id, which is a new one if `id` is 0.
func add(agent: AirlaneAgent3D, id: int, position: Vector3, options: Dictionary) -> int:
	if id == 0:
		_last_id += 1
		id = _last_id
	_agents[id] = agent
	options.velocity *= volume.get_frame().basis
	AirlaneNative.add_agent(_world, id, position * volume.get_frame(), options)
	return id


func remove(id: int) -> void:
	_agents.erase(id)
	_unfollow(id)
	AirlaneNative.remove_agent(_world, id)


func avoid_for_a_while(body: Node3D) -> void:
	_bumped[body.get_instance_id()] = AVOIDED_SECONDS


# Returns the reason if the order is refused at once.
func command(id: int, order: Dictionary) -> String:
	_unfollow(id)
	order = order.duplicate()
	for key: String in ["point", "points"]:
		if order.has(key) and not order.has("part"):
			order[key] *= volume.get_frame()
	if order.has("targets"):
		order.bodies = _follow(id, order.targets)
		order.body = order.bodies[0] if order.bodies else ""
	var options: Dictionary = order.get("options", {})
	return "" if AirlaneNative.order_agent(_world, id, order, options) else AirlaneNative.last_error()


# The agents then look for a volume again.
func disband() -> void:
	for agent: AirlaneAgent3D in _agents.values():
		agent._leave()


# Moves the agents' parents to where the last step has put them, and emits their signals.
func end_tick(wait: float, seconds: float) -> void:
	var tick: Dictionary = AirlaneNative.end_tick(_world, wait)
	var frame := volume.get_frame()
	var turn := Transform3D(frame.basis)
	var ids: PackedInt32Array = tick.agents
	var states: PackedInt32Array = tick.states
	var positions: PackedVector3Array = frame * tick.positions
	var velocities: PackedVector3Array = turn * tick.velocities
	var facings: PackedVector3Array = turn * tick.facings
	var banks: PackedFloat32Array = tick.banks
	if ids.is_empty():
		for agent: AirlaneAgent3D in _agents.values():
			agent._driver.hold(seconds)
	for i in ids.size():
		var agent: AirlaneAgent3D = _agents.get(ids[i])
		if agent:
			agent._take_pose(positions[i], velocities[i], facings[i], banks[i], states[i], seconds)

	# A signal's handler may free any node.
	for event: Dictionary in tick.events:
		if _agents.has(event.agent):
			_agents[event.agent]._take_event(event.kind, event.detail, event.message, frame * event.point)
		elif event.kind == Event.WORLD_REPLACED:
			world_lost.emit()
		elif event.kind == Event.DISCONNECTED and event.detail == NOT_FOUND:
			world_lost.emit()
		elif event.kind == Event.UPDATE_REFUSED or event.kind == Event.DISCONNECTED:
			push_error("Airlane: ", event.message)


func begin_tick(seconds: float) -> void:
	for target: int in _followers:
		var node := instance_from_id(target) as Node3D
		if node and node.is_inside_tree():
			var place := {
				kind = Colliders.Kind.SPHERE,
				radius = Colliders.LEAST_SIZE,
				position = node.global_position * volume.get_frame(),
			}
			AirlaneNative.set_thing(_world, BODY, _body_of(target), place, {})
		else:
			AirlaneNative.remove_thing(_world, BODY, _body_of(target))
	for id: int in _bumped.keys():
		_track_bumped(id, seconds)
	AirlaneNative.begin_tick(_world, seconds if not _agents.is_empty() else 0.0)


# The body counts as a pillar, so that an NPC that is taller than its radius goes round it and not over it.
func _track_bumped(id: int, seconds: float) -> void:
	var body := instance_from_id(id) as Node3D
	var box := AABB()
	_bumped[id] -= seconds
	if body and body.is_inside_tree() and _bumped[id] > 0:
		for part: Colliders.Part in Colliders.parts_of(body).slice(0, 1):
			box = volume.get_frame().inverse() * part.transform * part.shape.get_debug_mesh().get_aabb()
	if not box.has_volume():
		AirlaneNative.remove_thing(_world, BODY, "bumped-%x" % id)
		_bumped.erase(id)
		return
	var pillar := {
		kind = Colliders.Kind.CAPSULE,
		position = box.get_center(),
		radius = maxf(box.size.x, box.size.z) * 0.71,
		length = box.size.y * 3,
	}
	AirlaneNative.set_thing(_world, BODY, "bumped-%x" % id, pillar, {})


static func _body_of(target: int) -> String:
	return "target-%x" % target


func _follow(id: int, targets: Array) -> Array:
	_targets[id] = targets
	for target: int in targets:
		_followers[target] = _followers.get(target, 0) + 1
	return targets.map(_body_of)


func _unfollow(id: int) -> void:
	for target: int in _targets.get(id, []):
		_followers[target] -= 1
		if _followers[target] == 0:
			_followers.erase(target)
			AirlaneNative.remove_thing(_world, BODY, _body_of(target))
	_targets.erase(id)
