@tool
class_name AirlaneHole3D
extends "internal/thing.gd"
## Removes the baked level inside its parent, usually an [Area3D], as where a wall is blown open.
##
## The shapes must be convex. Freeing it or disabling it puts the level back. To remove a whole
## collider, call [method AirlaneVolume3D.set_collider_enabled].


func _get_configuration_warnings() -> PackedStringArray:
	return super() + _warnings_of_hollow_shapes()


func _role() -> int:
	return Role.HOLE
