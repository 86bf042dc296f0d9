@tool
class_name AirlaneLink3D
extends Node3D
## A way from this node to [member exit] that is not flown or walked, such as a teleporter or a ladder.
##
## Agents take it when that costs less than any other route. See [member AirlaneAgent3D.links].

const _GROUP := &"_airlane_links"

## Where it leads, such as a [Marker3D].
@export var exit: Node3D:
	set(value):
		exit = value
		update_configuration_warnings()
@export var two_way := false
## How long a flight it counts as.
@export_range(0, 100, 0.1, "or_greater", "suffix:m") var cost := 1.0
## Names by which an agent's [member AirlaneAgent3D.forbidden_links] picks it out.
@export var tags: PackedStringArray
@export var enabled := true


func _get_configuration_warnings() -> PackedStringArray:
	return [] if exit else ["It leads nowhere until it has an Exit."]


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		add_to_group(_GROUP)
