extends SceneTree
# Loads every script. project.godot turns the warnings about them into errors.


func _initialize():
	print("linted %d scripts" % _load_all("res://"))
	quit()


func _load_all(folder):
	var count = 0
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd") and load(folder.path_join(file)):
			count += 1
	for child in DirAccess.get_directories_at(folder):
		count += _load_all(folder.path_join(child))
	return count
