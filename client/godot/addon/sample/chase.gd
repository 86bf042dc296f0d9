extends Node3D
# A sample game: drones chase the player through a building with sliding doors.

const Building := preload("building.gd")

const DRONES := 24
const RUNNING_SPEED := 9.0

## How many times a drone has reached the player.
var catches := 0

var _player: CharacterBody3D


func _ready() -> void:
	add_child(Building.new())
	var size := Vector3(0.8, 1.8, 0.8)
	_player = Building.make_box(CharacterBody3D.new(), size, Vector3(15, 1, 10), Color.SPRING_GREEN)
	add_child(_player)
	for i in DRONES:
		var start := Vector3(-17 + i % 4 * 1.2, 2, -13 + i * 0.25 + i % 3 * 10)
		var drone := Building.make_box(Node3D.new(), Vector3(0.45, 0.2, 0.45), start, Color.RED)
		var agent := AirlaneAgent3D.new()
		drone.add_child(agent)
		add_child(drone)
		agent.allow_partial = true
		agent.follow(_player)
		agent.arrived.connect(func() -> void: catches += 1)
		# A drone is grey while shut doors keep it from the player.
		var paint: StandardMaterial3D = drone.get_child(0).material_override
		agent.failed.connect(paint.set_albedo.bind(Color.GRAY).unbind(1))
		agent.moving_again.connect(paint.set_albedo.bind(Color.RED))


func _physics_process(_seconds: float) -> void:
	var keys := Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	_player.velocity = Vector3(keys.x, 0, keys.y) * RUNNING_SPEED
	_player.move_and_slide()
	if Input.is_action_just_pressed(&"ui_select"):
		var volume: AirlaneVolume3D = $AirlaneVolume3D
		volume.debug_octree = (volume.debug_octree + 1) % 3 as AirlaneVolume3D.OctreeView
