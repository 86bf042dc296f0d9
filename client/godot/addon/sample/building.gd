extends Node3D
# A grid of rooms. Every inner wall has a doorway, and every other doorway has a sliding door.

const ROOMS := Vector2i(4, 3)
const ROOM_SIZE := 10.0
const HEIGHT := 4.0
const DOORWAY := Vector3(2.4, 2.8, 0.3)

var _doorways := 0


func _ready() -> void:
	var ground := Vector3(ROOMS.x * ROOM_SIZE, 0.4, ROOMS.y * ROOM_SIZE)
	add_child(make_box(StaticBody3D.new(), ground, Vector3(0, -0.2, 0), Color(0.3, 0.33, 0.38)))
	for x in ROOMS.x + 1:
		for z in ROOMS.y + 1:
			var corner := Vector3(x, 0, z) * ROOM_SIZE - Vector3(ground.x, 0, ground.z) / 2
			if x < ROOMS.x:
				_add_wall(corner + Vector3.RIGHT * ROOM_SIZE / 2, 0, z % ROOMS.y != 0)
			if z < ROOMS.y:
				_add_wall(corner + Vector3.BACK * ROOM_SIZE / 2, PI / 2, x % ROOMS.x != 0)


# Gives the node a box to draw and, if it is a body, to collide with.
static func make_box(node: Node3D, size: Vector3, at: Vector3, color: Color) -> Node3D:
	node.position = at
	var drawn := MeshInstance3D.new()
	drawn.mesh = BoxMesh.new()
	drawn.mesh.size = size
	drawn.material_override = StandardMaterial3D.new()
	drawn.material_override.albedo_color = color
	node.add_child(drawn)
	if node is CollisionObject3D:
		var collider := CollisionShape3D.new()
		collider.shape = BoxShape3D.new()
		collider.shape.size = size
		node.add_child(collider)
	return node


func _add_wall(middle: Vector3, angle: float, has_doorway: bool) -> void:
	var wall := Node3D.new()
	wall.position = middle
	wall.rotation.y = angle
	add_child(wall)
	var gap := DOORWAY.x if has_doorway else 0.0
	var half := Vector3((ROOM_SIZE - gap) / 2, HEIGHT, DOORWAY.z)
	for side: int in [-1, 1]:
		var at := Vector3(side * (gap + half.x) / 2, HEIGHT / 2, 0)
		wall.add_child(make_box(StaticBody3D.new(), half, at, Color.LIGHT_GRAY))
	if not has_doorway:
		return
	var lintel := Vector3(gap, HEIGHT - DOORWAY.y, DOORWAY.z)
	wall.add_child(make_box(StaticBody3D.new(), lintel, Vector3.UP * (HEIGHT - lintel.y / 2), Color.GRAY))
	_doorways += 1
	if _doorways % 2 == 0:
		_add_door(wall)


func _add_door(wall: Node3D) -> void:
	var size := DOORWAY + Vector3.BACK * 0.1
	var door := make_box(AnimatableBody3D.new(), size, Vector3.UP * size.y / 2, Color.DARK_ORANGE)
	door.add_child(AirlaneObstacle3D.new())  # This is all that Airlane needs to know of it.
	wall.add_child(door)
	var slide := create_tween().set_loops().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	var pause := 2 + _doorways % 5 / 2.0
	slide.tween_property(door, ^"position:x", size.x, 1).set_delay(pause)
	slide.tween_property(door, ^"position:x", 0, 1).set_delay(pause)
