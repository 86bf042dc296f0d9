"""Pathfinding and steering for things that fly.

    world = airlane.World(airlane.load_map("city.airmap"))
    path = world.route((0, 5, 0), (40, 5, 20))
    print(path.status, path.length, path.points)

Every call releases the interpreter's lock while the library works, and any
thread may use any object. airlane.h says more about each option.
"""

from ._native import AirlaneError, ErrorCode
from .maps import Map, Walker, bake, decode_map, load_map
from .options import AgentOptions, LinkUse, PathOptions, WorldOptions
from .results import (AgentState, Event, EventKind, HitKind, Path, Paths,
                      PathStatus, Tick)
from .shapes import (Box, Capsule, Cylinder, Heightmap, Hull, Mesh, Shape,
                     Sphere)
from .world import World

__all__ = [
    "AgentOptions", "AgentState", "AirlaneError", "Box", "Capsule", "Cylinder",
    "ErrorCode", "Event", "EventKind", "Heightmap", "HitKind", "Hull",
    "LinkUse", "Map", "Mesh", "Path", "PathOptions", "PathStatus", "Paths",
    "Shape", "Sphere", "Tick", "Walker", "World", "WorldOptions", "bake",
    "decode_map", "load_map"]
