"""The structs of airlane.h, with the same fields in the same order."""

from ctypes import (CFUNCTYPE, Structure, c_char, c_char_p, c_double, c_int32,
                    c_int64, c_size_t, c_uint32, c_uint64, c_void_p)

Progress = CFUNCTYPE(c_int32, c_void_p, c_double)


class Vec3(Structure):
    _fields_ = [("x", c_double), ("y", c_double), ("z", c_double)]


class Quat(Structure):
    _fields_ = [("x", c_double), ("y", c_double), ("z", c_double),
                ("w", c_double)]


class Box(Structure):
    _fields_ = [("low", Vec3), ("high", Vec3)]


class Names(Structure):
    _fields_ = [("items", c_void_p), ("count", c_size_t)]


class Shape(Structure):
    _fields_ = [("struct_size", c_uint32), ("kind", c_int32),
                ("position", Vec3), ("rotation", Quat), ("scale", Vec3),
                ("size", Vec3), ("radius", c_double), ("length", c_double),
                ("points", c_void_p), ("point_count", c_size_t),
                ("indices", c_void_p), ("index_count", c_size_t),
                ("heights", c_void_p), ("columns", c_size_t),
                ("rows", c_size_t), ("name", c_char_p)]


class BakeOptions(Structure):
    _fields_ = [("struct_size", c_uint32), ("z_up", c_int32),
                ("voxel_size", c_double), ("radii", c_void_p),
                ("radius_count", c_size_t), ("walkers", c_void_p),
                ("walker_count", c_size_t), ("bounds", Box),
                ("padding", c_double), ("seeds", c_void_p),
                ("seed_count", c_size_t), ("progress", Progress),
                ("user", c_void_p), ("threads", c_int64)]


class MapInfo(Structure):
    _fields_ = [("bounds", Box), ("voxel_size", c_double), ("radii", c_void_p),
                ("radius_count", c_size_t), ("warnings", c_char_p),
                ("file", c_void_p), ("file_size", c_size_t)]


class WorldOptions(Structure):
    _fields_ = [("struct_size", c_uint32), ("agent_delay", c_uint32),
                ("server", c_char_p), ("name", c_char_p), ("token", c_char_p),
                ("tls_authority", c_char_p), ("tls_certificate", c_char_p),
                ("tls_key", c_char_p), ("tls", c_int32), ("workers", c_int32),
                ("timeout", c_double)]


class Key(Structure):
    _fields_ = [("time", c_double), ("position", Vec3), ("rotation", Quat)]


class ThingOptions(Structure):
    _fields_ = [("struct_size", c_uint32), ("tags", Names),
                ("movement_threshold", c_double), ("time_to_live", c_double),
                ("keys", c_void_p), ("key_count", c_size_t), ("loop", c_int32)]


class LinkOptions(Structure):
    _fields_ = [("struct_size", c_uint32), ("two_way", c_int32),
                ("cost", c_double), ("tags", Names), ("disabled", c_int32)]


class ZoneCost(Structure):
    _fields_ = [("tag", c_char_p), ("multiplier", c_double)]


class Aircraft(Structure):
    _fields_ = [("min_speed", c_double), ("climb_angle", c_double),
                ("dive_angle", c_double)]


class PathOptions(Structure):
    _fields_ = [("struct_size", c_uint32), ("walk", c_int32),
                ("radius", c_double), ("snap_distance", c_double),
                ("goal_tolerance", c_double), ("margin", c_double),
                ("allow_partial", c_int32), ("max_expansions", c_uint32),
                ("ignored_names", Names), ("ignored_tags", Names),
                ("forbidden_zones", Names), ("zone_costs", c_void_p),
                ("zone_cost_count", c_size_t), ("via", c_void_p),
                ("via_count", c_size_t), ("lowest", c_double),
                ("highest", c_double), ("max_speed", c_double),
                ("max_acceleration", c_double), ("turn_radius", c_double),
                ("links", c_int32), ("forbidden_links", Names),
                ("aircraft", Aircraft), ("velocity", Vec3),
                ("arrive_heading", Vec3), ("gravity", c_double),
                ("timed", c_int32), ("depart", c_double), ("speed", c_double),
                ("body_margin", c_double), ("time_margin", c_double)]


class PathLink(Structure):
    _fields_ = [("name", c_char_p), ("index", c_uint32)]


class Path(Structure):
    _fields_ = [("status", c_int32), ("point_count", c_uint32),
                ("points", c_void_p), ("times", c_void_p),
                ("length", c_double), ("cost", c_double),
                ("message", c_char_p), ("agent", c_uint64),
                ("links", c_void_p), ("link_count", c_size_t),
                ("tile", c_char_p), ("headings", c_void_p),
                ("banks", c_void_p)]


class Paths(Structure):
    _fields_ = [("items", c_void_p), ("count", c_size_t), ("points", c_void_p),
                ("point_count", c_size_t)]


class Hit(Structure):
    _fields_ = [("distance", c_double), ("point", Vec3), ("normal", Vec3),
                ("kind", c_int32), ("name", c_char * 132)]


class Tactic(Structure):
    _fields_ = [("struct_size", c_uint32), ("at", Vec3),
                ("distance", c_double), ("threats", c_void_p),
                ("threat_count", c_size_t), ("target", Vec3),
                ("min_range", c_double), ("max_range", c_double),
                ("min_height", c_double), ("max_height", c_double),
                ("taken", c_void_p), ("taken_count", c_size_t)]


class AgentOptions(Structure):
    _fields_ = [("struct_size", c_uint32), ("walk", c_int32),
                ("radius", c_double), ("max_speed", c_double),
                ("max_acceleration", c_double), ("priority", c_int32),
                ("groups", c_uint32), ("ignored_groups", c_uint32),
                ("velocity", Vec3), ("links", c_int32),
                ("aircraft", Aircraft), ("turn_radius", c_double)]


class Order(Structure):
    _fields_ = [("struct_size", c_uint32), ("kind", c_int32), ("point", Vec3),
                ("distance", c_double), ("body", c_char_p),
                ("agent", c_uint64), ("points", c_void_p),
                ("point_count", c_size_t), ("part", c_char_p),
                ("bodies", Names), ("agents", c_void_p),
                ("agent_count", c_size_t), ("min_range", c_double),
                ("max_range", c_double), ("min_height", c_double),
                ("max_height", c_double)]


class Pose(Structure):
    _fields_ = [("agent", c_uint64), ("position", Vec3), ("velocity", Vec3),
                ("facing", Vec3), ("state", c_int32), ("bank", c_double)]


class Event(Structure):
    _fields_ = [("agent", c_uint64), ("kind", c_int32), ("detail", c_int32),
                ("message", c_char_p), ("point", Vec3)]


class Tick(Structure):
    _fields_ = [("poses", c_void_p), ("pose_count", c_size_t),
                ("events", c_void_p), ("event_count", c_size_t)]


class NodeOptions(Structure):
    _fields_ = [("struct_size", c_uint32), ("free_space", c_int32),
                ("layer", c_uint32), ("finest_level", c_int32),
                ("within", Box)]


class Node(Structure):
    _fields_ = [("box", Box), ("level", c_int32)]
