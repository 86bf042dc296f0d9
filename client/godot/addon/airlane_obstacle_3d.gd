@tool
class_name AirlaneObstacle3D
extends "internal/thing.gd"
## Makes agents fly round its parent, wherever that moves.
##
## Put it under a door, a lift or a crate. It follows the colliders at and under its parent, which
## [AirlaneVolume3D] then leaves out of its bake. Disabling a collision shape opens the way too.

## Moves of less than this distance cost nothing, and the obstacle blocks that much more space.
@export_range(0, 2, 0.01, "or_greater", "suffix:m") var movement_threshold := 0.0


func _get_configuration_warnings() -> PackedStringArray:
	if Colliders.has_child_of(get_parent(), AirlaneAgent3D):
		return ["An agent cannot also be an obstacle. Agents avoid each other without one."]
	return super()


func _counts(collider: Node3D, mask: int) -> bool:
	return collider is not Area3D and collider.collision_layer & mask != 0


func _options() -> Dictionary:
	return super().merged({movement_threshold = movement_threshold})
