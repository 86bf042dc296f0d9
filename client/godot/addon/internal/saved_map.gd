extends RefCounted
# What a volume does only in the editor: it saves its map, and warns of a wrong set-up.

const Level := preload("level.gd")


# The map gets a file beside the scene's. A scene that has no file yet holds the map itself.
static func save(volume: AirlaneVolume3D, map: AirlaneMap) -> void:
	var scene := volume.get_tree().edited_scene_root
	if scene and not scene.scene_file_path.is_empty():
		var where := str(scene.get_path_to(volume)).validate_filename()
		var path := "%s.%s.res" % [scene.scene_file_path.get_basename(), where.trim_prefix(".")]
		var error := ResourceSaver.save(map, path)
		if error != OK:
			push_error("%s: cannot save %s: %s" % [volume.name, path, error_string(error)])
			return
		map.take_over_path(path)
	volume.map = map
	Engine.get_singleton(&"EditorInterface").call(&"mark_scene_as_unsaved")


static func warnings_for(volume: AirlaneVolume3D) -> PackedStringArray:
	var warnings := PackedStringArray()
	if volume.map_file:
		return warnings
	var colliders := volume.find_colliders()
	if colliders.is_empty():
		warnings.append(
			"There is nothing to bake. The volume bakes the static bodies, GridMaps and CSG nodes"
			+ " with Use Collision that are under its parent and on its Collision Mask."
		)
	for collider in colliders:
		if collider is AnimatableBody3D:
			warnings.append(
				"%s is baked where it stands. If it moves, give it an AirlaneObstacle3D." % collider.name
			)
	if volume.size != Vector3.ZERO and volume.size[volume.size.min_axis_index()] <= 0:
		warnings.append("Its Size must be above zero on all three axes, or zero on all three.")
	elif volume.map and volume.map.fingerprint != Level.new(volume).fingerprint():
		warnings.append("Its map is out of date, so the game will bake when it starts. Press Bake.")
	return warnings
