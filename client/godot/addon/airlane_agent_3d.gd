@tool
class_name AirlaneAgent3D
extends Node
## Flies its parent through an [AirlaneVolume3D], round walls and other agents.
##
## [codeblock]
## $AirlaneAgent3D.move_to(Vector3(10, 2, 0))
## [/codeblock]
## An order may come before the volume has baked. The agent sets the position of a plain [Node3D],
## and the velocity of a [CharacterBody3D] or a [RigidBody3D]. It calls
## [method CharacterBody3D.move_and_slide] unless your script does. If your script moves the parent
## somewhere else, the agent goes on from there.

## The agent has reached its goal, or the node that it follows.
signal arrived
## The agent has no path. It hovers, and tries again whenever the world or its target changes.
signal failed(reason: String)
## The agent has a path, but has made no progress for two seconds. It keeps trying.
signal stuck
## The agent is on its way again, after any of the three signals above.
signal moving_again
## The agent has passed this point of its patrol.
signal point_passed(index: int)
## The agent is at a link, which leads to the global point [param exit].
signal link_reached(link: AirlaneLink3D, exit: Vector3)

enum State { IDLE, MOVING, WAITING, STUCK, ARRIVED, FAILED }
enum Links { GO_THROUGH, STOP, NONE }
enum Turning { NONE, YAW, YAW_AND_PITCH }

const _Alterations := preload("internal/alterations.gd")
const _Crowd := preload("internal/crowd.gd")
const _Driver := preload("internal/driver.gd")

# A goal this near the standing one is the same goal, so a script may repeat its order on every frame.
const _SAME_GOAL := 0.25
const _ROLL_RATE := 3.0  # In radians a second.

## The radius that it keeps from walls and other agents. 0 means the smallest of the volume's
## [member AirlaneVolume3D.agent_radii]. One of those must be at least this large.
@export_range(0, 4, 0.01, "or_greater", "suffix:m") var radius := 0.0:
	set(value):
		_has_changed = _has_changed or radius != value
		radius = value
@export_range(0.1, 50, 0.1, "or_greater", "suffix:m/s") var max_speed := 6.0:
	set(value):
		_has_changed = _has_changed or max_speed != value
		max_speed = value
@export_range(0.1, 100, 0.1, "or_greater", "suffix:m/s²") var max_acceleration := 20.0:
	set(value):
		_has_changed = _has_changed or max_acceleration != value
		max_acceleration = value
## How the parent turns its front, which is -Z, towards where it is going. Unless this is None,
## an aircraft also pitches and banks.
@export var turning := Turning.YAW
## Keeps it on the ground, with the parent's origin at its feet. The volume needs
## [member AirlaneVolume3D.walkers].
@export var walks := false:
	set(value):
		_has_changed = _has_changed or walks != value
		walks = value
## The volume to fly in. Without one, it takes the smallest that holds both it and its goal.
@export var volume: AirlaneVolume3D:
	set(value):
		if volume != value:
			volume = value
			_leave()

@export_group("Aircraft")
## Above 0, the agent cannot hover. It banks in turns, and circles when it has nowhere to go.
@export_range(0, 100, 0.1, "or_greater", "suffix:m/s") var min_speed := 0.0:
	set(value):
		_has_changed = _has_changed or min_speed != value
		min_speed = value
## An aircraft's tightest turn. 0 leaves that to its acceleration.
@export_range(0, 200, 0.1, "or_greater", "suffix:m") var turn_radius := 0.0:
	set(value):
		_has_changed = _has_changed or turn_radius != value
		turn_radius = value
## An aircraft's steepest climb.
@export_range(1, 90, 1, "suffix:°") var climb_angle := 30.0:
	set(value):
		_has_changed = _has_changed or climb_angle != value
		climb_angle = value
## An aircraft's steepest dive.
@export_range(1, 90, 1, "suffix:°") var dive_angle := 30.0:
	set(value):
		_has_changed = _has_changed or dive_angle != value
		dive_angle = value

@export_group("Avoidance")
## An agent gives way to those of higher priority.
@export var priority := 0:
	set(value):
		_has_changed = _has_changed or priority != value
		priority = value
@export_flags_avoidance var avoidance_layers := 1:
	set(value):
		_has_changed = _has_changed or avoidance_layers != value
		avoidance_layers = value
## It passes through agents that are on none but these layers.
@export_flags_avoidance var ignored_layers := 0:
	set(value):
		_has_changed = _has_changed or ignored_layers != value
		ignored_layers = value

@export_group("Paths")
## Tags of the obstacles that it passes through. Like the next four, it applies from the next order.
@export var ignored_tags: PackedStringArray
## Tags of the zones that it keeps out of.
@export var forbidden_zones: PackedStringArray
## How many times its length a flight through the zones with each tag costs.
@export var zone_costs: Dictionary[String, float]
## Tags of the links that it does not take.
@export var forbidden_links: PackedStringArray
## Makes it go as near as it can to a goal that it cannot reach.
@export var allow_partial := false
## What it does at an [AirlaneLink3D]. With Stop, it waits there until your script moves the parent.
@export var links := Links.GO_THROUGH:
	set(value):
		_has_changed = _has_changed or links != value
		links = value

## What it is doing. Do not set it.
var state := State.IDLE
## Its velocity on the last step. Do not set it.
var velocity := Vector3.ZERO

var _parent: Node3D
var _driver: _Driver
var _crowd: _Crowd
var _id := 0
var _roll := 0.0
var _order := {kind = _Crowd.Order.STOP}
var _has_arrived := false
var _is_refused := false  # Then the world may not have the agent at all.
var _failure := ""
var _has_changed := false  # A setting that the world has yet to hear of.
var _next_point := 0  # Of a patrol.
var _first_point := 0  # The one with which the world's copy of the patrol starts.


## Flies to a point in global space, and hovers there.
func move_to(goal: Vector3) -> void:
	_give({kind = _Crowd.Order.MOVE_TO, point = goal})


## Flies to a point in the space of a part's parent, and stays there as that moves.
func move_to_part(part: AirlanePart3D, local_goal: Vector3) -> void:
	var goal: Vector3 = (part.get_parent().global_transform * local_goal) * part._frame()
	_give({kind = _Crowd.Order.MOVE_TO, point = goal, part = _Alterations.name_of(part.get_instance_id())})


## Keeps within [param distance] of a node, wherever that goes.
func follow(target: Node3D, distance := 2.0) -> void:
	var id := target.get_instance_id() if target else 0
	_give({kind = _Crowd.Order.FOLLOW_BODY, targets = [id], distance = distance})


## Goes to the nearest place within [param distance] that none of the nodes can see, and moves again whenever
## one can. Each looks from its origin, so pass a camera or a marker at the eyes.
func hide_from(threats: Array[Node3D], distance := 30.0) -> void:
	var ids := threats.map(func(threat: Node3D) -> int: return threat.get_instance_id() if threat else 0)
	_give({kind = _Crowd.Order.HIDE, targets = ids, distance = distance})


## Stays where it sees a node, from between [param near] and [param far]. The two numbers of [param heights]
## limit its height above that node.
func keep_in_sight(target: Node3D, near := 4.0, far := 12.0, heights := Vector2(-INF, INF)) -> void:
	var order := {kind = _Crowd.Order.KEEP_BODY_IN_SIGHT, targets = [target.get_instance_id() if target else 0]}
	_give(order.merged({min_range = near, max_range = far, min_height = heights.x, max_height = heights.y}))


## Visits the points in order, again and again.
func patrol(points: PackedVector3Array) -> void:
	_give({kind = _Crowd.Order.PATROL, points = points.duplicate()})


## Goes from one random place to the next, each within [param distance] of [param center].
func wander(center: Vector3, distance: float) -> void:
	_give({kind = _Crowd.Order.WANDER, point = center, distance = distance})


## Brakes, and hovers. An aircraft circles.
func stop() -> void:
	_give({kind = _Crowd.Order.STOP})


func _get_configuration_warnings() -> PackedStringArray:
	if get_parent() is not Node3D:
		return ["Its parent must be the Node3D that it is to fly."]
	if volume and radius > 0 and Array(volume.agent_radii).all(_is_below_radius):
		return ["Its radius is larger than all of the volume's Agent Radii."]
	if volume and walks and volume.walkers.is_empty():
		return ["It walks, but the volume has no Walkers."]
	return []


# Subclasses may then define _ready() and the like without calling super().
func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		_parent = get_parent() as Node3D
		if _parent:
			_driver = _Driver.new(_parent)
			_driver.held_up.connect(_on_held_up)
			_driver.bumped.connect(_on_bumped)
		_leave()
	elif what == NOTIFICATION_PAUSED or what == NOTIFICATION_DISABLED:
		_leave()
	elif what == NOTIFICATION_EXIT_TREE:
		_leave()
		_parent = null
		if get_tree().physics_frame.is_connected(_join):
			get_tree().physics_frame.disconnect(_join)


func _is_below_radius(baked: float) -> bool:
	return baked < radius


func _give(order: Dictionary) -> void:
	order.options = {
		ignored_tags = ignored_tags.duplicate(),
		forbidden_zones = forbidden_zones.duplicate(),
		forbidden_links = forbidden_links.duplicate(),
		zone_costs = zone_costs.duplicate(),
		allow_partial = allow_partial,
	}
	if _is_standing(order):
		return
	_order = order
	_next_point = 0
	_has_arrived = false
	_failure = ""
	state = State.IDLE if order.kind == _Crowd.Order.STOP else State.MOVING
	if _crowd and not _is_refused and _choose_volume() == _crowd.volume:
		_send_order()
	else:
		_leave()


func _is_standing(order: Dictionary) -> bool:
	if order.has("point") and _order.has("point") and order.point.distance_to(_order.point) < _SAME_GOAL:
		return order.merged({point = _order.point}, true) == _order
	return order == _order


func _send_order() -> void:
	var order := _order.duplicate()
	_first_point = _next_point
	if order.has("points"):
		order.points = order.points.slice(_first_point) + order.points.slice(0, _first_point)
	var refusal := _crowd.command(_id, order)
	if not refusal.is_empty():
		_crowd.command(_id, {kind = _Crowd.Order.STOP})
		_fail.call_deferred(refusal)


func _choose_volume() -> AirlaneVolume3D:
	if is_instance_valid(volume):
		return volume
	var goal := _parent.global_position
	if not _order.has("part"):
		goal = _order.get("point", goal)
	return AirlaneVolume3D.choose(_parent, goal)


# Takes it out of its world. It joins again on a later frame, with its settings as they are then.
func _leave() -> void:
	if _crowd:
		_crowd.remove(_id)
		_crowd = null
		_driver.reset()
	if Engine.is_editor_hint():
		update_configuration_warnings()
	elif is_inside_tree() and not get_tree().physics_frame.is_connected(_join):
		get_tree().physics_frame.connect(_join)


func _join() -> void:
	if not _parent:
		return _fail("the agent's parent is not a Node3D")
	if not can_process():
		return
	if _order.kind != _Crowd.Order.STOP:
		_driver.hold(get_physics_process_delta_time())
	var chosen := _choose_volume()
	if not chosen:
		return _fail("the scene has no AirlaneVolume3D")
	if not chosen.is_baked():
		return _fail(chosen.get_bake_error())
	get_tree().physics_frame.disconnect(_join)
	_crowd = chosen._crowd
	_id = 0
	_driver.reset()
	_enter()


# Adds it to its world, or replaces it there, with its place and its settings as they are now.
func _enter() -> void:
	var options := {
		radius = radius,
		max_speed = max_speed,
		max_acceleration = max_acceleration,
		walk = walks,
		priority = priority,
		groups = avoidance_layers,
		ignored_groups = ignored_layers,
		# A body cannot be driven through a link, so this node does the moving.
		links = maxi(links, Links.STOP),
		# The small part tells the agent which way it faces.
		velocity = _driver.kept_velocity(velocity) - _parent.global_basis.z * 1e-6,
	}
	if min_speed > 0:
		options.merge({min_speed = min_speed, turn_radius = turn_radius, climb_angle = climb_angle, dive_angle = dive_angle})
		options.max_speed = maxf(max_speed, min_speed)
	_has_changed = false
	_is_refused = false
	_id = _crowd.add(self, _id, _driver.anchor, options)
	_send_order()


# It tells each reason once for each order.
func _fail(reason: String) -> void:
	if reason.is_empty() or reason == _failure or _order.kind == _Crowd.Order.STOP:
		return
	_failure = reason
	state = State.FAILED
	if failed.get_connections().is_empty():
		push_warning("%s: %s" % [get_path() if is_inside_tree() else NodePath(name), reason])
	failed.emit(reason)


func _take_event(kind: int, detail: int, message: String, point: Vector3) -> void:
	match kind:
		_Crowd.Event.ARRIVED when not _has_arrived:
			_has_arrived = true
			_failure = ""
			state = State.ARRIVED
			arrived.emit()
		_Crowd.Event.FAILED:
			_fail(message)
		_Crowd.Event.COMMAND_REFUSED when not _is_refused:
			_is_refused = true
			_crowd.command(_id, {kind = _Crowd.Order.STOP})
			_fail(message)
		_Crowd.Event.AT_LINK:
			if links == Links.GO_THROUGH:
				_parent.global_position = point
				velocity = Vector3.ZERO
				_driver.reset()
				_driver.hold(get_physics_process_delta_time())
				_enter()
			link_reached.emit(_Alterations.node_named(message), point)
		_Crowd.Event.STUCK:
			stuck.emit()
		_Crowd.Event.MOVING_AGAIN:
			_has_arrived = false
			_failure = ""
			moving_again.emit()
		_Crowd.Event.PASSED_POINT when _order.has("points"):
			var index: int = (_first_point + detail) % _order.points.size()
			_next_point = (index + 1) % _order.points.size()
			point_passed.emit(index)


func _take_pose(at: Vector3, speed: Vector3, facing: Vector3, bank: float, now: int, seconds: float) -> void:
	if now != state:
		_take_state(now as State)
	velocity = speed
	var is_in_step := _driver.move(at, seconds)
	if turning != Turning.NONE and (now != State.IDLE or min_speed > 0):
		var pitch := asin(facing.y) if turning == Turning.YAW_AND_PITCH or min_speed > 0 else 0.0
		if min_speed > 0:
			_roll = move_toward(_roll, -deg_to_rad(bank), _ROLL_RATE * seconds)
		_parent.global_rotation = Vector3(pitch, atan2(-facing.x, -facing.z), _roll if min_speed > 0 else 0.0)
	if not is_in_step or _has_changed:
		_enter()


# A step may have begun before the latest order, whose outcome only an event can tell.
func _take_state(now: State) -> void:
	var is_stopped: bool = _order.kind == _Crowd.Order.STOP
	if is_stopped or now == State.IDLE or _is_refused or _driver.is_held_up():
		return
	if (now != State.ARRIVED or _has_arrived) and (now != State.FAILED or _failure):
		state = now


func _on_held_up(by: Node) -> void:
	state = State.STUCK
	if stuck.get_connections().is_empty():
		push_warning("%s is held up by %s. Does its collider fit its radius?" % [get_path(), by])
	stuck.emit.call_deferred()


func _on_bumped(body: Node3D) -> void:
	if _crowd:
		_crowd.avoid_for_a_while(body)
