extends SceneTree
# Runs each test_ method of the test scripts, in a new scene.


func _initialize():
	var count = 0
	for subject in ["baking", "agents", "alterations", "thinking_ahead", "lifetime"]:
		var script = load("res://%s_test.gd" % subject)
		for method in script.get_script_method_list():
			if method.name.begins_with("test_") and OS.get_cmdline_user_args()[0] in method.name:
				print(method.name)
				var scene = script.new()
				root.add_child(scene)
				await physics_frame
				await scene.call(method.name)
				await physics_frame
				scene.free()
				count += 1
	print("ran %d tests" % count)
	quit(0 if count > 0 else 1)
