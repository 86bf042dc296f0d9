@tool
class_name AirlanePart3D
extends Node
## Makes its parent a piece of level that can come, go and move, such as a generated room or a ship.
##
## [AirlaneVolume3D] leaves the colliders at and under the parent out of its own bake. It bakes them
## when this node enters the tree, on the main thread, and once for all parts that are alike. Agents
## fly into a part, and are carried along when it moves. Do not make them its children.

const _GROUP := &"_airlane_parts"

## Turn this on if the parent will move. Without it, the first move costs more.
@export var moving := false

var _entered_frame := 0


func _get_configuration_warnings() -> PackedStringArray:
	return [] if get_parent() is Node3D else ["Its parent must be the Node3D that holds the colliders."]


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE and get_parent() is Node3D:
		add_to_group(_GROUP)
		_entered_frame = Engine.get_process_frames()


# The parent's global transform, without any scale.
func _frame() -> Transform3D:
	var parent: Node3D = get_parent()
	return Transform3D(Basis(parent.global_basis.get_rotation_quaternion()), parent.global_position)
