extends SceneTree
# Saves a picture of the sample game, once its drones are under way.


func _initialize():
	var game = load("res://addons/airlane/sample/chase.tscn").instantiate()
	root.add_child(game)
	await game.get_node("AirlaneVolume3D").baked
	for frame in 200:
		await process_frame
	root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0])
	quit()
