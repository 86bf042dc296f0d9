@tool
class_name AirlaneZone3D
extends "internal/thing.gd"
## Marks the space inside its parent, usually an [Area3D], with tags.
##
## A zone blocks nothing by itself. An agent keeps out if one of its
## [member AirlaneAgent3D.forbidden_zones] is among the tags, and prefers to if it has a cost for one
## in [member AirlaneAgent3D.zone_costs]. The shapes must be convex.


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := super()
	if tags.is_empty():
		warnings.append("A zone does nothing until it has a tag.")
	return warnings + _warnings_of_hollow_shapes()


func _role() -> int:
	return Role.ZONE
