@tool
class_name AirlaneMap
extends Resource
## A baked level, which an [AirlaneVolume3D] saves so that a game need not bake it again.

## The bytes of an [code].airmap[/code] file.
@export_storage var file: PackedByteArray
## Identifies the colliders and the settings that it was baked from.
@export_storage var fingerprint: int
