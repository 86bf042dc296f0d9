@tool
extends Node3D
# Draws a volume's bounds, octree, agents' paths and path test, in the editor and in the game.

const MOST_NODES := 60000
const REFRESH_MILLISECONDS := 250

var _volume: AirlaneVolume3D
var _octree := MultiMesh.new()
var _bounds := ImmediateMesh.new()
var _paths := ImmediateMesh.new()
var _test := ImmediateMesh.new()
var _label := Label3D.new()

# What each drawing was made from.
var _drawn_bounds := AABB()
var _drawn_octree := []
var _drawn_test := []
var _revision := 0
var _next_refresh := 0


func _init(volume: AirlaneVolume3D = null) -> void:
	_volume = volume
	top_level = true
	var cube := ImmediateMesh.new()
	_draw(cube, [_edges_of(AABB(Vector3.ZERO, Vector3.ONE))], Color.WHITE, Mesh.PRIMITIVE_LINES)
	_octree.transform_format = MultiMesh.TRANSFORM_3D
	_octree.use_colors = true
	_octree.mesh = cube
	var cubes := MultiMeshInstance3D.new()
	cubes.multimesh = _octree
	_show(cubes, false)
	for mesh: Mesh in [_bounds, _paths, _test]:
		var instance := MeshInstance3D.new()
		instance.mesh = mesh
		_show(instance, mesh == _test)
	_label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	_label.no_depth_test = true
	_label.fixed_size = true
	_label.pixel_size = 0.001
	_label.offset.y = 40
	_label.width = 700
	_label.autowrap_mode = TextServer.AUTOWRAP_WORD
	add_child(_label)


static func is_wanted(volume: AirlaneVolume3D) -> bool:
	return Engine.is_editor_hint() or volume.debug_paths or _needs_world(volume)


func update(has_world_changed: bool) -> void:
	_revision += int(has_world_changed)
	if Engine.is_editor_hint() and _needs_world(_volume) and not _volume.is_baked():
		if not _volume.is_baking() and _volume.get_bake_error().is_empty():
			_volume._plan_bake(true)
	global_transform = _volume.get_frame()
	_draw_bounds()
	_draw_test()
	if Time.get_ticks_msec() >= _next_refresh:
		_draw_octree()
		_draw_paths()
		_next_refresh = Time.get_ticks_msec() + REFRESH_MILLISECONDS


static func _needs_world(volume: AirlaneVolume3D) -> bool:
	return volume.debug_octree != AirlaneVolume3D.OctreeView.OFF or _has_markers(volume)


static func _has_markers(volume: AirlaneVolume3D) -> bool:
	for marker: Variant in [volume.debug_start, volume.debug_goal]:
		if not is_instance_valid(marker) or not marker.is_inside_tree():
			return false
	return true


func _draw_bounds() -> void:
	var box := _volume.get_bounds()
	if _volume.size != Vector3.ZERO:
		box = AABB(-_volume.size / 2, _volume.size)
	if Engine.is_editor_hint() and box != _drawn_bounds:
		_drawn_bounds = box
		_draw(_bounds, [_edges_of(box)], Color.STEEL_BLUE, Mesh.PRIMITIVE_LINES)


func _draw_test() -> void:
	var inputs := []
	if _has_markers(_volume) and _volume.is_baked():
		inputs = [_volume.debug_start.global_position, _volume.debug_goal.global_position]
		inputs.append_array([global_transform, _volume._world, _revision])
	if inputs == _drawn_test:
		return
	_drawn_test = inputs
	_test.clear_surfaces()
	_label.text = ""
	if inputs.is_empty():
		return
	var path := _volume.find_path(inputs[0], inputs[1], {allow_partial = true})
	var points: PackedVector3Array = path.points * global_transform
	var length := 0.0
	for i in range(1, points.size()):
		length += points[i - 1].distance_to(points[i])
	var is_complete: bool = path.status == AirlaneVolume3D.PathStatus.COMPLETE
	_label.text = "%.1f m" % length if is_complete else path.message
	_label.modulate = Color.GREEN if is_complete else Color.ORANGE_RED
	_label.global_position = inputs[1]
	_draw(_test, [points], _label.modulate)


func _draw_octree() -> void:
	var inputs := [_volume.debug_octree, _volume.debug_level, _volume._world, _revision]
	if inputs == _drawn_octree:
		return
	_drawn_octree = inputs
	_octree.instance_count = 0
	if _volume.debug_octree == AirlaneVolume3D.OctreeView.OFF:
		return
	var options := {
		free_space = _volume.debug_octree == AirlaneVolume3D.OctreeView.FREE,
		finest_level = _volume.debug_level,
	}
	var nodes: Variant = AirlaneNative.list_nodes(_volume._world, options, MOST_NODES)
	if nodes == null:
		return
	var levels: PackedInt32Array = nodes.levels
	var corners: PackedVector3Array = nodes.corners
	_octree.instance_count = levels.size()
	for i in levels.size():
		var side: float = _volume._info.voxel_size * (1 << levels[i])
		_octree.set_instance_transform(i, Transform3D(Basis.IDENTITY * side, corners[i]))
		_octree.set_instance_color(i, Color.from_hsv(fmod(0.13 * levels[i], 1), 0.7, 1, 0.35))


func _draw_paths() -> void:
	var found: Variant = AirlaneNative.list_agent_paths(_volume._world) if _volume.debug_paths else null
	_draw(_paths, [] if found == null else found.points, Color.YELLOW)


func _show(instance: GeometryInstance3D, through_walls: bool) -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.vertex_color_use_as_albedo = true
	material.no_depth_test = through_walls
	instance.material_override = material
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(instance)


# Each of the lines is a polyline, or else pairs of points. All go into one surface.
static func _draw(
	mesh: ImmediateMesh, lines: Array, color: Color, form := Mesh.PRIMITIVE_LINE_STRIP
) -> void:
	var ends := PackedVector3Array()
	for line: PackedVector3Array in lines:
		for i in range(1, line.size(), 1 if form == Mesh.PRIMITIVE_LINE_STRIP else 2):
			ends.append_array([line[i - 1], line[i]])
	mesh.clear_surfaces()
	if ends.is_empty():
		return
	mesh.surface_begin(Mesh.PRIMITIVE_LINES)
	mesh.surface_set_color(color)
	for end in ends:
		mesh.surface_add_vertex(end)
	mesh.surface_end()


static func _edges_of(box: AABB) -> PackedVector3Array:
	var ends := PackedVector3Array()
	for corner in 8:
		for bit: int in [1, 2, 4]:
			if corner & bit == 0:
				ends.append_array([box.get_endpoint(corner), box.get_endpoint(corner | bit)])
	return ends
