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
	for part in _parts(~0):
		if part.shape is ConcavePolygonShape3D or part.shape is HeightMapShape3D:
			warnings.append("A zone needs shapes with an inside, so not a mesh or a height map.")
			break
	return warnings


func _role() -> int:
	return 1
