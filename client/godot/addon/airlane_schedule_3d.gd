@tool
class_name AirlaneSchedule3D
extends AirlaneObstacle3D
## Moves its parent by a timetable, which agents plan round.
##
## Put it under a train, a piston or an asteroid. Agents then wait for that or go round it in good time, and
## its moves rebuild nothing. The times are on [member AirlaneVolume3D.clock].

# A turn is sent in steps of this many radians, because a collider that is off centre moves in an arc.
const _TURN_STEP := 0.08

## When the parent is at each of the [member poses], in rising order.
@export var times: PackedFloat64Array
## Global transforms of the parent. It moves straight between two, and turns the short way.
@export var poses: Array[Transform3D]
## Repeats the timetable for ever. If the last pose is not the first, the parent jumps back.
@export var loop := false
## Turn this off if something else moves the parent by the same timetable.
@export var moves_parent := true


## Where the parent is at a time, without its scale. The timetable must be complete.
func pose_at(time: float) -> Transform3D:
	if loop and times[-1] > times[0]:
		time = times[0] + fposmod(time - times[0], times[-1] - times[0])
	var next := times.bsearch(time, false)
	if next == 0 or next == times.size():
		return poses[mini(next, times.size() - 1)].orthonormalized()
	var share := inverse_lerp(times[next - 1], times[next], time)
	return poses[next - 1].orthonormalized().interpolate_with(poses[next].orthonormalized(), share)


func _get_configuration_warnings() -> PackedStringArray:
	return super() if _is_complete() else PackedStringArray(["It needs one time for each pose, and a pose."])


func _validate_property(property: Dictionary) -> void:
	if property.name == "movement_threshold":
		property.usage = PROPERTY_USAGE_NONE


func _is_complete() -> bool:
	return not times.is_empty() and times.size() == poses.size()


func _keep_time(clock: float) -> void:
	var parent := get_parent() as Node3D
	if parent and enabled and moves_parent and _is_complete() and not Engine.is_editor_hint():
		parent.global_transform = pose_at(clock).scaled_local(parent.global_basis.get_scale())


func _role() -> int:
	return Role.BODY


# They are where they would be at the first pose, so that they do not change as the parent moves.
func _parts(mask: int) -> Array[Colliders.Part]:
	var parts := super(mask)
	if not _is_complete() or get_parent() is not Node3D:
		return parts
	var to_first: Transform3D = poses[0].orthonormalized() * get_parent().global_transform.orthonormalized().inverse()
	for part in parts:
		part.transform = to_first * part.transform
	return parts


func _options() -> Dictionary:
	return {tags = tags.duplicate(), times = times.duplicate(), poses = poses.duplicate(), loop = loop}


func _keys_for(first: Transform3D, to_volume: Transform3D) -> Array[Dictionary]:
	var keys: Array[Dictionary] = []
	if not _is_complete():
		return keys
	var own := (to_volume * poses[0].orthonormalized()).inverse() * first
	for i in times.size():
		var from := poses[maxi(i - 1, 0)].orthonormalized()
		var to := poses[i].orthonormalized()
		var turn := from.basis.get_rotation_quaternion().angle_to(to.basis.get_rotation_quaternion())
		var steps := 1 if own.origin.is_zero_approx() else maxi(ceili(turn / _TURN_STEP), 1)
		for step in range(1, steps + 1):
			var share := float(step) / steps
			var pose := to_volume * from.interpolate_with(to, share) * own
			var time := lerpf(times[maxi(i - 1, 0)], times[i], share)
			keys.append({time = time, position = pose.origin, rotation = pose.basis.get_rotation_quaternion()})
	return keys
