extends SceneTree
# Makes the town and the trips of tests/bindings/bench.sh, times that batch, and then times 1,000 agents.

var _random = RandomNumberGenerator.new()
var _began = 0
var _frames = []


# It is the last node to run on each physics frame.
class Stopwatch:
	extends Node

	func _physics_process(_seconds):
		get_tree()._frames.append(Time.get_ticks_usec() - get_tree()._began)


func _initialize():
	_random.seed = 1
	var town = load("res://scene_test.gd").new()
	root.add_child(town)
	town.add_body(town.box(Vector3(200, 1, 200)), Vector3.DOWN / 2)
	for x in 10:
		for z in 10:
			var size = Vector3(_random.randf_range(8, 15), _random.randf_range(10, 40), 12)
			town.add_body(town.box(size), Vector3(20 * x - 90, size.y / 2, 20 * z - 90))
	var volume = town.add_volume()
	while not volume._loader:
		await physics_frame
	var map = volume._loader.map
	await volume.baked

	var folder = OS.get_cmdline_user_args()[0]
	FileAccess.open(folder + "/town.airmap", FileAccess.WRITE).store_buffer(map.file)
	var starts = PackedVector3Array(range(4000).map(func(_i): return _anywhere(volume)))
	var goals = PackedVector3Array(range(4000).map(func(_i): return _anywhere(volume)))
	var trips = FileAccess.open(folder + "/trips.bin", FileAccess.WRITE)
	for i in starts.size():
		for axis in 6:
			trips.store_double(starts[i][axis] if axis < 3 else goals[i][axis - 3])
	trips.close()
	var least = INF
	for i in 15:
		var began = Time.get_ticks_usec()
		volume.find_paths(starts, goals)
		least = minf(least, Time.get_ticks_usec() - began)
	print("Godot ", least / 1000, " ms")

	for i in 1000:
		town.add_agent(starts[i]).patrol([goals[i], starts[i]])
	physics_frame.connect(func(): _began = Time.get_ticks_usec())
	root.add_child(Stopwatch.new())
	for frame in 240:
		await physics_frame
	print("1000-agents ", _frames.slice(30).reduce(func(a, b): return a + b) / (_frames.size() - 30) / 1000.0, " ms")
	quit()


func _anywhere(volume):
	var point = Vector3(_random.randf_range(-99, 99), _random.randf_range(1, 25), _random.randf_range(-99, 99))
	return volume.nearest_free(point)
