@tool
class_name AirlaneVolume3D
extends Node3D
## The space in which [AirlaneAgent3D] nodes fly.
##
## It bakes the static colliders at and under its parent: [StaticBody3D] shapes, CSG nodes that use
## collision, and [GridMap]s. By default it does so on another thread when the scene starts. The Bake
## button saves the result, which is then used for as long as the colliders stay the same.

## The world is ready, and paths can be found in it.
signal baked
signal bake_failed(reason: String)

enum OctreeView { OFF, BLOCKED, FREE }
enum PathStatus {
	COMPLETE,
	PARTIAL,
	UNREACHABLE,
	BUDGET_EXHAUSTED,
	START_BLOCKED,
	GOAL_BLOCKED,
	OUT_OF_BOUNDS,
	INVALID = 8,
}

const _Alterations := preload("internal/alterations.gd")
const _Colliders := preload("internal/colliders.gd")
const _Crowd := preload("internal/crowd.gd")
const _DebugView := preload("internal/debug_view.gd")
const _Level := preload("internal/level.gd")
const _Loader := preload("internal/loader.gd")
const _SavedMap := preload("internal/saved_map.gd")
const _Things := preload("internal/things.gd")

const _GROUP := &"_airlane_volumes"
const _READ_ONLY := PROPERTY_USAGE_EDITOR | PROPERTY_USAGE_READ_ONLY
const _PATH_OPTIONS: PackedStringArray = [
	"radius", "walk", "snap_distance", "goal_tolerance", "margin", "allow_partial",
	"ignored_tags", "forbidden_zones", "zone_costs", "links", "forbidden_links",
	"max_speed", "max_acceleration", "turn_radius", "min_speed", "climb_angle", "dive_angle", "velocity",
	"arrive_heading", "depart", "speed", "body_margin", "time_margin",
]
# A step has had a whole frame to run. This is how much longer the main thread may wait for it.
const _LONGEST_WAIT := 0.004

## The time for every [AirlaneSchedule3D], in seconds. It starts at 0 with the first volume, and runs with
## the physics frames. Your game may set it.
static var clock := 0.0
static var _clock_frame := -1

@export_tool_button("Bake", "Bake") var _bake_button := bake
## How much of the running bake is done.
@export_custom(PROPERTY_HINT_RANGE, "0,100,1,suffix:%", _READ_ONLY) var bake_progress := 0.0
## The saved bake. The Bake button makes it.
@export var map: AirlaneMap
## An [code].airmap[/code] to load in place of any bake, in this node's space. If it was baked in tiles,
## those near the agents are kept loaded. It must be a file on disk, not in the game's pack.
@export_file("*.airmap") var map_file := ""
## Turn this off if your game builds its level later, and then call [method bake].
@export var bake_on_start := true

## The radii of the agents. Each one adds to the bake's time and size.
@export var agent_radii: PackedFloat64Array = [0.5]
## The radius, height and step height of each size of agent that walks.
@export var walkers: PackedVector3Array
## Only colliders on these layers block, whether they are baked or are obstacles.
@export_flags_3d_physics var collision_mask := 0xFFFFFFFF
## The box round this node in which agents may fly. Zero fits it to the colliders.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var size := Vector3.ZERO
## If the size is zero, agents may fly this far beyond the colliders, but not under the ground.
@export_range(0, 200, 0.1, "or_greater", "suffix:m") var padding := 25.0
## Smaller voxels let agents through tighter gaps. 0 chooses a size that suits the radii.
@export_range(0, 2, 0.01, "or_greater", "suffix:m") var voxel_size := 0.0

@export_group("Debug", "debug_")
## Draws the octree's nodes, with a colour for each level.
@export var debug_octree := OctreeView.OFF
## The finest level to draw. A node of level L is 2^L voxels wide.
@export_range(0, 12) var debug_level := 2
## Draws the path of each agent.
@export var debug_paths := false
## With both of these set, it draws the path between them, or says why there is none.
@export var debug_start: Node3D
@export var debug_goal: Node3D

var _world := 0
var _info := {}
var _error := ""
var _frames_until_bake := -1
var _reuses_map := true
var _loader: _Loader
var _crowd: _Crowd
var _things: _Things
var _alterations: _Alterations
var _hidden: Dictionary[String, bool] = {}  # The paths of the colliders that are switched off.
var _debug_view: _DebugView


static func _static_init() -> void:
	_Loader.declare_setting()


## Returns the volume that suits a flight of [param node] to [param goal]: the smallest that holds both
## ends, or else the nearest. While any volume is still baking, it returns that one.
static func choose(node: Node3D, goal: Vector3) -> AirlaneVolume3D:
	var best: AirlaneVolume3D = null
	var least := Vector3.INF
	for volume: AirlaneVolume3D in node.get_tree().get_nodes_in_group(_GROUP):
		if volume.get_world_3d() != node.get_world_3d():
			continue
		if volume.is_baking() and not volume.is_baked():
			return volume
		var misfit := Vector3.INF
		if volume.is_baked():
			var gap := volume._gap_to(node.global_position)
			misfit = Vector3(gap, volume._gap_to(goal), volume.get_bounds().get_volume())
		if not best or misfit < least:
			best = volume
			least = misfit
	return best


## Bakes the colliders again, on another thread. Agents keep the old world until the new one is
## ready. In the editor, it also saves [member map].
func bake() -> void:
	_plan_bake(false)


func is_baked() -> bool:
	return _world != 0


func is_baking() -> bool:
	return _loader != null or _frames_until_bake >= 0


## Why the last bake failed, or an empty string.
func get_bake_error() -> String:
	return _error


## Where agents may fly, in the space of [method get_frame].
func get_bounds() -> AABB:
	return _info.get("bounds", AABB())


## Its global transform, without any scale. The map is baked in this space, so a baked scene can be
## placed anywhere.
func get_frame() -> Transform3D:
	return Transform3D(Basis(global_basis.get_rotation_quaternion()), global_position)


## The colliders that a bake would use.
func find_colliders() -> Array[Node3D]:
	var found: Array[Node3D] = []
	var is_root := get_tree().edited_scene_root == self or get_tree().current_scene == self
	_Colliders.find_static(self if is_root else get_parent(), collision_mask, found)
	return found


## Takes a baked collider out of the level, as when a wall is destroyed, or puts it back. Call it
## before you free the collider.
func set_collider_enabled(collider: Node3D, enabled: bool) -> void:
	var path := str(get_path_to(collider))
	if enabled:
		_hidden.erase(path)
	else:
		_hidden[path] = true
	if is_baked() and enabled:
		AirlaneNative.remove_thing(_world, _Alterations.Role.HOLE, path.md5_text())
	elif is_baked():
		AirlaneNative.hide_object(_world, path.md5_text(), path)


## Finds a path between two global points, and blocks meanwhile. The result has a [enum PathStatus] as
## [code]status[/code], the [code]points[/code], and a [code]message[/code] if it is not complete.
## [param options] may have radius, walk, snap_distance, goal_tolerance, margin, allow_partial,
## ignored_tags, forbidden_zones, zone_costs, links and forbidden_links. The result's [code]links[/code]
## maps the index of each point at which the path takes an [AirlaneLink3D] to that node.
## [br]For a curve, give any of max_speed, max_acceleration and turn_radius, with a velocity. For an aircraft,
## also give min_speed, and perhaps climb_angle, dive_angle and arrive_heading. The result then has
## [code]times[/code], [code]headings[/code] and [code]banks[/code].
## [br]For a path that misses every [AirlaneSchedule3D], give a speed, and perhaps depart, body_margin and
## time_margin. Its [code]times[/code] are on [member clock].
func find_path(start: Vector3, goal: Vector3, options := {}) -> Dictionary:
	var found := _search([start], [goal], options)
	if found.has("error"):
		return {status = PathStatus.INVALID, points = PackedVector3Array(), message = found.error, links = {}}
	var links: Dictionary = found.links.get(0, {})
	for index: int in links:
		links[index] = _Alterations.node_named(links[index])
	var message: String = found.messages.get(0, "")
	var path := {status = found.statuses[0], points = found.points[0], message = message, links = links}
	path.merge(found.timings.get(0, {}))
	if path.has("headings"):
		path.headings = Transform3D(get_frame().basis) * path.headings
	return path


## Finds many paths on several threads. It returns a [PackedVector3Array] for each start and goal, which
## is empty if there is no path.
func find_paths(starts: PackedVector3Array, goals: PackedVector3Array, options := {}) -> Array:
	var found := _search(starts, goals, options)
	if found.has("error"):
		push_error("%s: %s" % [name, found.error])
	return found.get("points", [])


## The nearest global point at which an agent fits, or NaNs if there is none.
func nearest_free(point: Vector3, options := {}) -> Vector3:
	var nearest: Variant = AirlaneNative.nearest_free(_world, point * get_frame(), options)
	return Vector3.ONE * NAN if nearest == null else get_frame() * nearest


## Global points that none of the [param threats] can see, and that an agent at [param at] reaches within a
## flight of [param distance]. The nearest is first. [param options] are as for [method find_path].
func find_cover(
	at: Vector3, threats: PackedVector3Array, distance: float, count := 1, options := {}
) -> PackedVector3Array:
	var tactic := {at = at * get_frame(), threats = threats * get_frame(), distance = distance}
	return _find_places(tactic, options, count)


## The same for points that see [param target], from between [param near] and [param far]. The two numbers of
## [param heights] limit their height above the target.
func find_vantage(
	at: Vector3, target: Vector3, near: float, far: float, count := 1, heights := Vector2(-INF, INF), options := {}
) -> PackedVector3Array:
	var tactic := {at = at * get_frame(), target = target * get_frame(), min_range = near, max_range = far}
	return _find_places(tactic.merged({min_height = heights.x, max_height = heights.y}), options, count)


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := _SavedMap.warnings_for(self)
	if not _error.is_empty():
		warnings.append("The bake failed: " + _error)
	return warnings


# Subclasses may then define _ready() and the like without calling super().
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			if not get_tree().has_group(_GROUP):
				clock = 0
			add_to_group(_GROUP)
			set_physics_process_internal(true)
			if bake_on_start and not Engine.is_editor_hint() and not is_baking():
				_plan_bake(true)
		NOTIFICATION_INTERNAL_PHYSICS_PROCESS:
			_tick(get_physics_process_delta_time())
		NOTIFICATION_EXIT_TREE:
			_cancel_bake()
			_close()


func _tick(seconds: float) -> void:
	_advance_bake()
	if seconds == 0:
		return  # The game has set its time scale to zero.
	if _clock_frame != Engine.get_physics_frames():
		_clock_frame = Engine.get_physics_frames()
		clock += seconds
	if _crowd:
		var crowd := _crowd  # Its signals' handlers may close this world.
		crowd.end_tick(_LONGEST_WAIT if _Loader.server().is_empty() else 0.0, seconds)
	var has_changed := false
	if _crowd:
		has_changed = _sync()
		_crowd.begin_tick(seconds)
	if not _debug_view and _DebugView.is_wanted(self):
		_debug_view = _DebugView.new(self)
		add_child(_debug_view, false, INTERNAL_MODE_BACK)
	if _debug_view and is_inside_tree():
		_debug_view.update(has_changed)


# CSG nodes, and colliders that scripts make, are complete only after the first frame.
func _plan_bake(reuses_map: bool) -> void:
	_cancel_bake()
	_reuses_map = reuses_map
	_frames_until_bake = 1
	_error = ""
	bake_progress = 0


func _cancel_bake() -> void:
	_frames_until_bake = -1
	if _loader:
		_loader.cancel()
		_loader = null


func _advance_bake() -> void:
	if _frames_until_bake == 0:
		_loader = _Loader.new(_Level.new(self), map if _reuses_map else null, map_file)
	_frames_until_bake = maxi(_frames_until_bake - 1, -1)
	if not _loader:
		return
	bake_progress = 100 * _loader.progress
	if not _loader.finish():
		return
	var loader := _loader
	_loader = null
	_error = loader.error
	update_configuration_warnings()
	if not _error.is_empty():
		if bake_failed.get_connections().is_empty():
			push_error("%s: %s" % [name, _error])
		bake_failed.emit(_error)
		return
	_close()
	_open(loader)


func _open(loader: _Loader) -> void:
	bake_progress = 100
	_world = loader.world
	_info = loader.info
	_crowd = _Crowd.new(self, _world)
	_crowd.world_lost.connect(_plan_bake.bind(true))
	_things = _Things.new(self, _world)
	_alterations = _Alterations.new(self, _world)
	_sync()
	for path in _hidden:
		if has_node(path):
			AirlaneNative.hide_object(_world, path.md5_text(), path)
	for warning: String in _info.warnings.split("\n", false):
		push_warning("%s: %s" % [name, warning])
	if Engine.is_editor_hint() and not _reuses_map and not map_file:
		_SavedMap.save(self, loader.map)
	elif map and _reuses_map and loader.has_baked and not Engine.is_editor_hint():
		push_warning("%s: its map is out of date, so it has baked again. Press Bake." % name)
	baked.emit()


# Returns whether anything has changed.
func _sync() -> bool:
	var has_changed := _things.sync()
	return _alterations.sync() or has_changed


func _close() -> void:
	if _crowd:
		_crowd.disband()
		_alterations.close()
		AirlaneNative.destroy_world(_world)
	_crowd = null
	_things = null
	_alterations = null
	_world = 0


func _gap_to(point: Vector3) -> float:
	var local := point * get_frame()
	return local.distance_to(local.clamp(get_bounds().position, get_bounds().end))


func _find_places(tactic: Dictionary, options: Dictionary, count: int) -> PackedVector3Array:
	if not is_baked():
		push_error("%s has not baked yet; wait for its `baked` signal" % name)
		return []
	_sync()
	var found: Variant = (
		AirlaneNative.find_cover(_world, tactic, options, count) if tactic.has("threats")
		else AirlaneNative.find_vantage(_world, tactic, options, count)
	)
	if found == null:
		push_error("%s: %s" % [name, AirlaneNative.last_error()])
		return []
	return get_frame() * (found as PackedVector3Array)


func _search(starts: PackedVector3Array, goals: PackedVector3Array, options: Dictionary) -> Dictionary:
	if not is_baked():
		return {error = "the volume has not baked yet; wait for its `baked` signal"}
	if starts.size() != goals.size():
		return {error = "there are %d starts but %d goals" % [starts.size(), goals.size()]}
	for key: Variant in options:
		if not _PATH_OPTIONS.has(str(key)):
			return {error = "there is no path option called %s" % str(key)}
	_sync()
	var frame := get_frame()
	options = options.merged({timed = int(options.has("speed") or options.has("depart")), depart = clock})
	for key: String in ["velocity", "arrive_heading"]:
		options[key] = options.get(key, Vector3.ZERO) * frame.basis
	for key: String in ["climb_angle", "dive_angle"]:
		if options.get(key, 1) == 0:
			options[key] = -1  # The library takes 0 as no limit.
	var found: Variant = AirlaneNative.find_paths(_world, starts * frame, goals * frame, options)
	if found == null:
		return {error = AirlaneNative.last_error()}
	if frame != Transform3D.IDENTITY:
		for i in starts.size():
			found.points[i] = frame * found.points[i]
	return found
