extends RefCounted
# Moves an agent's parent to each pose, and notices when a script or physics has other ideas.

# Physics has kept the body from getting anywhere for two seconds.
signal held_up(by: Node)
# The body has run into one that moves by itself, and that Airlane does not know of.
signal bumped(body: Node3D)

const Colliders := preload("colliders.gd")

# A script may shift a node this far from its pose, as for a bobbing flight, and it stays in step.
const LARGEST_NUDGE := 0.25
# A move that is longer than this is a teleport, after which the agent is at rest.
const LARGEST_JUMP := 2.0
# A collider that is larger than the agent's radius ducks round what it hits, at this speed and this far.
const DUCKING_SPEED := 3.0
const FARTHEST_DUCK := 1.0
const HELD_UP_SECONDS := 2.0

var anchor: Vector3  # The pose that the node was last given.

var _node: Node3D
var _is_body: bool
var _offset := Vector3.ZERO  # From the anchor to where the node is meant to be.
var _left_at := Vector3.INF  # Where a body was when it last got a velocity.
var _has_lost_speed := false
var _held_at := Vector3.INF
var _held_seconds := 0.0


func _init(node: Node3D) -> void:
	_node = node
	_is_body = node is CharacterBody3D or node is RigidBody3D
	anchor = Vector3.INF


func reset() -> void:
	anchor = _node.global_position if _node.is_inside_tree() else Vector3.INF
	_offset = Vector3.ZERO


func is_held_up() -> bool:
	return _held_seconds >= HELD_UP_SECONDS


# The velocity with which the agent starts again from `anchor`.
func kept_velocity(velocity: Vector3) -> Vector3:
	return Vector3.ZERO if _has_lost_speed else velocity


# Returns false if the node is somewhere else, so that the agent must start again from `anchor`.
func move(pose: Vector3, seconds: float) -> bool:
	_has_lost_speed = false
	if _is_body:
		return _drive(pose, seconds)
	_offset = _node.global_position - anchor
	anchor = pose
	var shift := _offset.length()
	_has_lost_speed = shift > LARGEST_JUMP
	if not _has_lost_speed:
		_node.global_position = pose + _offset if shift > 1e-4 else pose
	if shift > LARGEST_NUDGE:
		reset()
	return shift <= LARGEST_NUDGE


# Keeps a body where it is on a frame with no pose, against its own script's gravity.
func hold(seconds: float) -> void:
	if _is_body and seconds > 0 and not _drive(anchor, seconds):
		reset()


# The body gets the velocity that takes it to its pose on this frame, so errors do not add up.
func _drive(pose: Vector3, seconds: float) -> bool:
	if _node is CharacterBody3D:
		if _node.global_position == _left_at and _node.velocity != Vector3.ZERO:
			_node.move_and_slide()
		_duck(seconds)
	_left_at = _node.global_position
	var miss := _left_at.distance_to(anchor + _offset)
	_watch(miss, pose, seconds)
	var is_in_step := miss <= 2 * LARGEST_NUDGE
	_has_lost_speed = not is_in_step
	anchor = pose if is_in_step else _left_at - _offset
	var velocity := (anchor + _offset - _left_at) / seconds
	_node.set(&"velocity" if _node is CharacterBody3D else &"linear_velocity", velocity)
	return is_in_step


func _duck(seconds: float) -> void:
	var hit: KinematicCollision3D = _node.get_last_slide_collision()
	if not hit or _node.global_position.distance_to(anchor + _offset) < LARGEST_NUDGE / 4:
		_offset = _offset.move_toward(Vector3.ZERO, DUCKING_SPEED / 4 * seconds)
		return
	var other := hit.get_collider() as Node3D
	if other is CharacterBody3D or other is RigidBody3D:
		if not Colliders.has_child_of(other, AirlaneAgent3D):
			bumped.emit(other)
		return
	var away := (_node.global_position - hit.get_position()) * Vector3.UP
	_offset = (_offset + away.normalized() * DUCKING_SPEED * seconds).limit_length(FARTHEST_DUCK)


func _watch(miss: float, pose: Vector3, seconds: float) -> void:
	var is_at_rest := pose == anchor and miss < LARGEST_NUDGE / 4
	if is_at_rest or _left_at.distance_to(_held_at) > 4 * LARGEST_NUDGE:
		_held_at = Vector3.INF
		_held_seconds = 0
	if miss > 2 * LARGEST_NUDGE and _held_at == Vector3.INF:
		_held_at = _left_at
	if _held_at == Vector3.INF or is_held_up():
		return
	_held_seconds += seconds
	if is_held_up():
		var hit: KinematicCollision3D = null
		if _node is CharacterBody3D:
			hit = _node.get_last_slide_collision()
		held_up.emit(hit.get_collider() if hit else null)
