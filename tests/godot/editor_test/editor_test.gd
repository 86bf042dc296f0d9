@tool
extends EditorPlugin
# Uses the add-on in the real editor: it presses Bake, and drags the path test's marker. With a second
# argument, it saves a picture there.

var _scene


func _ready():
	if OS.get_cmdline_user_args().has("editor"):
		await _frames(30)
		await _run()
		get_tree().quit()


func _run():
	var empty = PackedScene.new()
	var root = Node3D.new()
	root.name = "Yard"
	empty.pack(root)
	root.free()
	ResourceSaver.save(empty, "res://yard.tscn")
	EditorInterface.open_scene_from_path("res://yard.tscn")
	await _frames(5)
	_scene = EditorInterface.get_edited_scene_root()
	var paint = StandardMaterial3D.new()
	paint.albedo_color = Color(0.12, 0.14, 0.18)
	_add(CSGBox3D.new(), "Floor", {size = Vector3(8, 0.2, 6), use_collision = true, material = paint})
	var wall = {size = Vector3(0.3, 2, 2.5), position = Vector3.UP, use_collision = true}
	_add(CSGBox3D.new(), "Wall", wall)
	var start = _add(Marker3D.new(), "Start", {position = Vector3(-2, 0.6, 0)})
	var goal = _add(Marker3D.new(), "Goal", {position = Vector3(-2, 0.6, 2)})
	var settings = {debug_start = start, debug_goal = goal, agent_radii = [0.25], padding = 1}
	var volume = _add(load("res://addons/airlane/airlane_volume_3d.gd").new(), "AirlaneVolume3D", settings)

	volume._bake_button.call()
	await volume.baked
	await _frames(2)
	_expect(volume.map.resource_path == "res://yard.AirlaneVolume3D.res", volume.map.resource_path)
	_expect(volume._debug_view._label.text == "2.0 m", volume._debug_view._label.text)
	goal.position = Vector3(2, 0.6, 0)
	await _frames(2)
	_expect(volume._debug_view._label.text.to_float() > 5, volume._debug_view._label.text)
	_expect(volume._get_configuration_warnings().is_empty(), volume._get_configuration_warnings())

	if OS.get_cmdline_user_args().size() > 1:
		volume.debug_octree = 1
		volume.debug_level = 3
		EditorInterface.set_main_screen_editor("3D")
		EditorInterface.edit_node(volume)
		await _frames(60)
		get_tree().root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[1])

	EditorInterface.save_scene_as("res://yard.tscn", false)
	var saved = FileAccess.get_file_as_string("res://yard.tscn")
	_expect("yard.AirlaneVolume3D.res" in saved and saved.length() < 2000, saved)
	_scene.get_node("Wall").position.x = 1
	_expect("out of date" in str(volume._get_configuration_warnings()), "no warning")
	print("the editor's test has ended")


func _add(node, title, settings):
	node.name = title
	for key in settings:
		node.set(key, settings[key])
	_scene.add_child(node)
	node.owner = _scene
	return node


func _frames(count):
	for frame in count:
		await get_tree().physics_frame


func _expect(holds, what):
	if not holds:
		print("FAILED: ", what)
