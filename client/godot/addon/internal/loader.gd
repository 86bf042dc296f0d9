extends RefCounted
# Makes a world on another thread: it loads the saved map if that is up to date, and else bakes.

const Level := preload("level.gd")

const SERVER_SETTING := "airlane/server"
const SERVER_TIMEOUT := 5.0

# The thread writes these. Only `progress` may be read before it is done.
var progress := 0.0
var world := 0
var map := AirlaneMap.new()
var info := {}
var error := ""
var has_baked := false

var _thread := Thread.new()
var _is_cancelled := false


# A `file` takes the place of the other two.
func _init(level: Level, saved: AirlaneMap, file: String) -> void:
	_thread.start(_run.bind(level, saved, ProjectSettings.globalize_path(file), _world_options()))


static func declare_setting() -> void:
	if not ProjectSettings.has_setting(SERVER_SETTING):
		ProjectSettings.set_setting(SERVER_SETTING, "")
	ProjectSettings.set_initial_value(SERVER_SETTING, "")
	ProjectSettings.set_as_basic(SERVER_SETTING, true)


# Empty if worlds run in this process, as they always do in the editor.
static func server() -> String:
	if Engine.is_editor_hint() or not ProjectSettings.has_setting(SERVER_SETTING):
		return ""
	return str(ProjectSettings.get_setting_with_override(SERVER_SETTING)).strip_edges()


# Once this returns true, the caller owns `world`.
func finish() -> bool:
	if _thread.is_alive():
		return false
	_thread.wait_to_finish()
	return true


func cancel() -> void:
	_is_cancelled = true
	_thread.wait_to_finish()
	if world != 0:
		AirlaneNative.destroy_world(world)


# Secrets come from the environment, so that they never end up in a project or an exported game.
static func _world_options() -> Dictionary:
	if server().is_empty():
		return {agent_delay = 1}
	return {
		agent_delay = 2,
		server = server(),
		timeout = SERVER_TIMEOUT,
		token = OS.get_environment("AIRLANE_TOKEN"),
		tls = OS.get_environment("AIRLANE_TLS") == "1" or OS.has_environment("AIRLANE_TLS_CA"),
		tls_authority = _file_named_by("AIRLANE_TLS_CA"),
		tls_certificate = _file_named_by("AIRLANE_TLS_CERT"),
		tls_key = _file_named_by("AIRLANE_TLS_KEY"),
	}


static func _file_named_by(variable: String) -> String:
	var path := OS.get_environment(variable)
	return "" if path.is_empty() else FileAccess.get_file_as_string(path)


func _run(level: Level, saved: AirlaneMap, file: String, world_options: Dictionary) -> void:
	map.fingerprint = level.fingerprint()
	var handle: Variant = null
	if file:
		handle = AirlaneNative.load_map(file)
	elif saved and saved.fingerprint == map.fingerprint:
		handle = AirlaneNative.decode_map(saved.file)
	has_baked = handle == null and not file
	if has_baked:
		# One core is left for the game.
		var options := level.options.merged({threads = maxi(1, OS.get_processor_count() - 1)})
		handle = AirlaneNative.bake(level.shapes, options, _on_progress)
	if handle == null:
		error = level.explain(AirlaneNative.last_error())
		return
	info = AirlaneNative.get_map_info(handle)
	map.file = info.file
	var made: Variant = AirlaneNative.create_world(handle, world_options)
	if made == null:
		error = AirlaneNative.last_error()
	else:
		world = made
	AirlaneNative.destroy_map(handle)


func _on_progress(done: float) -> bool:
	progress = done
	return _is_cancelled
