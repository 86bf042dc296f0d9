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

enum State { IDLE, MOVING, WAITING, STUCK, ARRIVED, FAILED }
enum Turning { NONE, YAW, YAW_AND_PITCH }

const _Crowd := preload("internal/crowd.gd")

## The radius that it keeps from walls and other agents. 0 means the smallest of the volume's
## [member AirlaneVolume3D.agent_radii]. One of those must be at least this large.
@export_range(0, 4, 0.01, "or_greater", "suffix:m") var radius := 0.0:
	set(value):
		radius = value
		_leave()
@export_range(0.1, 50, 0.1, "or_greater", "suffix:m/s") var max_speed := 6.0:
	set(value):
		max_speed = value
		_leave()
@export_range(0.1, 100, 0.1, "or_greater", "suffix:m/s²") var max_acceleration := 20.0:
	set(value):
		max_acceleration = value
		_leave()
## How the parent turns its front, which is -Z, towards where it is going.
@export var turning := Turning.YAW
## Keeps it on the ground, with the parent's origin at its feet. The volume needs
## [member AirlaneVolume3D.walkers].
@export var walks := false:
	set(value):
		walks = value
		_leave()
## The volume to fly in. Without one, it takes the smallest that holds both it and its goal.
@export var volume: AirlaneVolume3D:
	set(value):
		volume = value
		_leave()

@export_group("Avoidance")
## An agent gives way to those of higher priority.
@export var priority := 0:
	set(value):
		priority = value
		_leave()
@export_flags_avoidance var avoidance_layers := 1:
	set(value):
		avoidance_layers = value
		_leave()
## It passes through agents that are on none but these layers.
@export_flags_avoidance var ignored_layers := 0:
	set(value):
		ignored_layers = value
		_leave()

@export_group("Paths")
## Tags of the obstacles that it passes through. Like the next three, it applies from the next order.
@export var ignored_tags: PackedStringArray
## Tags of the zones that it keeps out of.
@export var forbidden_zones: PackedStringArray
## How many times its length a flight through the zones with each tag costs.
@export var zone_costs: Dictionary[String, float]
## Makes it go as near as it can to a goal that it cannot reach.
@export var allow_partial := false

## What it is doing. Do not set it.
var state := State.IDLE
## Its velocity on the last step. Do not set it.
var velocity := Vector3.ZERO

var _parent: Node3D
var _is_body := false
var _crowd: _Crowd
var _id := 0
var _order := {kind = _Crowd.Order.STOP}
var _has_arrived := false
var _is_refused := false  # Then the world may not have the agent at all.
var _failure := ""
var _expected := Vector3.ZERO  # Where the parent is, unless something else has moved it.
var _left_at := Vector3.ZERO  # Where a body was when it got its velocity.


## Flies to a point in global space, and hovers there.
func move_to(goal: Vector3) -> void:
	_give({kind = _Crowd.Order.MOVE_TO, point = goal})


## Keeps within [param distance] of a node, wherever that goes.
func follow(target: Node3D, distance := 2.0) -> void:
	var id := target.get_instance_id() if target else 0
	_give({kind = _Crowd.Order.FOLLOW_BODY, target = id, distance = distance})


## Visits the points in order, again and again.
func patrol(points: PackedVector3Array) -> void:
	_give({kind = _Crowd.Order.PATROL, points = points.duplicate()})


## Goes from one random place to the next, each within [param distance] of [param center].
func wander(center: Vector3, distance: float) -> void:
	_give({kind = _Crowd.Order.WANDER, point = center, distance = distance})


## Brakes, and hovers.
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
		_is_body = _parent is CharacterBody3D or _parent is RigidBody3D
		_leave()
	elif what == NOTIFICATION_EXIT_TREE:
		_leave()
		_parent = null
		if get_tree().physics_frame.is_connected(_join):
			get_tree().physics_frame.disconnect(_join)


func _is_below_radius(baked: float) -> bool:
	return baked < radius


func _give(order: Dictionary) -> void:
	_order = order
	_has_arrived = false
	_failure = ""
	state = State.IDLE if order.kind == _Crowd.Order.STOP else State.MOVING
	if _crowd and not _is_refused and _choose_volume() == _crowd.volume:
		_send_order()
	else:
		_leave()


func _send_order() -> void:
	var options := {
		ignored_tags = ignored_tags,
		forbidden_zones = forbidden_zones,
		zone_costs = zone_costs,
		allow_partial = allow_partial,
	}
	var refusal := _crowd.command(_id, _order, options)
	if not refusal.is_empty():
		_fail.call_deferred(refusal)


func _choose_volume() -> AirlaneVolume3D:
	if is_instance_valid(volume):
		return volume
	var goal: Vector3 = _order.get("point", _parent.global_position)
	return AirlaneVolume3D.choose(_parent, goal)


# Takes it out of its world. It joins again on a later frame, with its settings as they are then.
func _leave() -> void:
	if _crowd:
		_crowd.remove(_id)
		_crowd = null
	if Engine.is_editor_hint():
		update_configuration_warnings()
	elif is_inside_tree() and not get_tree().physics_frame.is_connected(_join):
		get_tree().physics_frame.connect(_join)


func _join() -> void:
	if not _parent:
		return _fail("the agent's parent is not a Node3D")
	var chosen := _choose_volume()
	if not chosen:
		return _fail("the scene has no AirlaneVolume3D")
	if not chosen.is_baked():
		return _fail(chosen.get_bake_error())
	get_tree().physics_frame.disconnect(_join)
	var options := {
		radius = radius,
		max_speed = max_speed,
		max_acceleration = max_acceleration,
		walk = walks,
		priority = priority,
		groups = avoidance_layers,
		ignored_groups = ignored_layers,
		# The small part tells the agent which way it faces.
		velocity = velocity - _parent.global_basis.z * 1e-6,
	}
	_expected = _parent.global_position
	_is_refused = false
	_crowd = chosen._crowd
	_id = _crowd.add(self, _expected, options)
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


func _take_event(kind: int, detail: int, message: String) -> void:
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
			_fail(message)
		_Crowd.Event.STUCK:
			stuck.emit()
		_Crowd.Event.MOVING_AGAIN:
			_has_arrived = false
			_failure = ""
			moving_again.emit()
		_Crowd.Event.PASSED_POINT:
			point_passed.emit(detail)


func _take_pose(at: Vector3, speed: Vector3, facing: Vector3, now: int, seconds: float) -> void:
	if now != state:
		_take_state(now as State)
	velocity = speed
	if _is_body:
		_drive_body(at, seconds)
	elif _parent.global_position.distance_squared_to(_expected) > 1e-4:
		_restart()
		return
	else:
		_expected = at
		_parent.global_position = at
	if turning != Turning.NONE and now != State.IDLE:
		var pitch := asin(facing.y) if turning == Turning.YAW_AND_PITCH else 0.0
		_parent.global_rotation = Vector3(pitch, atan2(-facing.x, -facing.z), 0)


# A step may have begun before the latest order, whose outcome only an event can tell.
func _take_state(now: State) -> void:
	var is_stopped: bool = _order.kind == _Crowd.Order.STOP
	if is_stopped or now == State.IDLE or _is_refused:
		return
	if (now != State.ARRIVED or _has_arrived) and (now != State.FAILED or _failure):
		state = now


# The body gets the velocity that takes it to its pose on this frame, so errors do not add up.
func _drive_body(at: Vector3, seconds: float) -> void:
	if _parent is CharacterBody3D and _parent.global_position == _left_at:
		if _parent.velocity != Vector3.ZERO:
			_parent.move_and_slide()
	_left_at = _parent.global_position
	var drive := (at - _left_at) / seconds
	if _left_at.distance_to(_expected) > maxf(0.25, 4 * max_speed * seconds):
		_restart()  # It has been moved, or something that Airlane does not know of holds it.
		drive = Vector3.ZERO
	else:
		_expected = at
	_parent.set(&"velocity" if _parent is CharacterBody3D else &"linear_velocity", drive)


func _restart() -> void:
	_expected = _parent.global_position
	_crowd.teleport(_id, _expected)
