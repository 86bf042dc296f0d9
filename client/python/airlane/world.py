"""A map with obstacles, zones, bodies and agents."""

import ctypes
import math
import threading
from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _structs
from ._native import AirlaneError, ErrorCode, Floats, rows, vec3
from .maps import Map
from .options import (AgentOptions, Packed, PathOptions, WorldOptions,
                      pack_path_options)
from .results import STATUSES, Path, Paths, PathStatus, Tick, dtype_of
from .shapes import Shape

_OBSTACLE, _ZONE, _BODY, _HOLE, _PART, _LINK = range(6)
_STOP, _MOVE_TO, _FOLLOW_BODY, _FOLLOW_AGENT, _PATROL, _WANDER = range(6)
_HIDE, _KEEP_BODY_IN_SIGHT, _KEEP_AGENT_IN_SIGHT = range(6, 9)


class World(_native.Handle):
    """World(map) runs in this process, and World(map, server=...) on a server.

    With no map, it joins the server's world that has that `name`. Updates are
    queued, and the next query or tick sees them.
    """

    def __init__(self, map: Map | None = None,
                 **options: Unpack[WorldOptions]) -> None:
        packed = Packed(_structs.WorldOptions, options, WorldOptions)
        handle = ctypes.c_uint64()
        if map is None:
            _native.call("join_world", packed, ctypes.byref(handle))
        else:
            _native.call("create_world", map._handle, packed,
                         ctypes.byref(handle))
        super().__init__(handle, "destroy_world")
        self._tick_lock = threading.Lock()

    # Paths and spatial queries. Where they take starts and goals, one point
    # may stand for all of either.

    def route(self, start: ArrayLike, goal: ArrayLike,
              **options: Unpack[PathOptions]) -> Path:
        vec3("start", start), vec3("goal", goal)
        path = self.routes(start, goal, **options)[0]
        if path.status == PathStatus.INVALID:
            raise AirlaneError(path.message, ErrorCode.INVALID_ARGUMENT)
        return path

    def routes(self, starts: ArrayLike, goals: ArrayLike,
               **options: Unpack[PathOptions]) -> Paths:
        """Searches on several threads."""
        return self._take_paths("find_paths", *_array(_trips(starts, goals)),
                                pack_path_options(options))

    def can_reach(self, starts: ArrayLike, goals: ArrayLike,
                  **options: Unpack[PathOptions]) -> NDArray[np.bool_]:
        codes = self._query("can_reach", _trips(starts, goals), "i4", options)
        return np.asarray(STATUSES[codes] == PathStatus.COMPLETE)

    def cast(self, starts: ArrayLike, ends: ArrayLike,
             **options: Unpack[PathOptions]) -> NDArray[np.void]:
        """Gives records with a kind, distance, point, normal and name."""
        return self._query("cast", _trips(starts, ends),
                           dtype_of(_structs.Hit), options)

    def nearest_free(self, points: ArrayLike,
                     **options: Unpack[PathOptions]) -> Floats:
        """A row is NaN if there is no free point."""
        return self._query("nearest_free", rows("points", points), "3f8",
                           options)

    def random_points(self, count: int, *, seed: int = 0,
                      within: ArrayLike | None = None,
                      **options: Unpack[PathOptions]) -> Floats:
        return self._fill(
            "random_points", np.empty((count, 3)),
            _native.integer("seed", seed),
            ctypes.byref(_native.box("within", within)),
            pack_path_options(options))

    def cover(self, at: ArrayLike, threats: ArrayLike, distance: float, *,
              count: int = 1, taken: ArrayLike = (),
              **options: Unpack[PathOptions]) -> Floats:
        """Places that no threat sees, the nearest by flight first."""
        tactic = Packed(_structs.Tactic, {"at": at, "distance": distance})
        tactic.point_to("threats", "threat_count", rows("threats", threats))
        return self._places("find_cover", tactic, count, taken, options)

    def vantage(self, at: ArrayLike, target: ArrayLike, near: float,
                far: float, *, min_height: float = -math.inf,
                max_height: float = math.inf, distance: float | None = None,
                count: int = 1, taken: ArrayLike = (),
                **options: Unpack[PathOptions]) -> Floats:
        """Places that see the target. The heights are above the target."""
        tactic = Packed(_structs.Tactic, {
            "at": at, "target": target, "min_range": near, "max_range": far,
            "min_height": min_height, "max_height": max_height,
            "distance": distance})
        return self._places("find_vantage", tactic, count, taken, options)

    # Obstacles, zones and bodies.

    def set_obstacle(self, name: str, shape: Shape, *,
                     tags: Iterable[str] = (), movement_threshold: float = 0,
                     time_to_live: float = 0) -> None:
        self._set(_OBSTACLE, name, shape, tags=tags, time_to_live=time_to_live,
                  movement_threshold=movement_threshold)

    def set_zone(self, name: str, shape: Shape, *,
                 tags: Iterable[str] = ()) -> None:
        self._set(_ZONE, name, shape, tags=tags)

    def set_body(self, name: str, shape: Shape, *, tags: Iterable[str] = (),
                 keys: ArrayLike = (), loop: bool = False) -> None:
        """A key is a row of time, x, y and z, and perhaps a quaternion."""
        table = np.atleast_2d(np.asarray(keys, np.float64))
        if table.shape[-1] == 4:
            table = np.hstack([table, np.zeros_like(table)])
        elif table.shape[-1] not in (0, 8):
            raise ValueError("each of the keys needs time, x, y and z, and "
                             "may have a quaternion too")
        options = Packed(_structs.ThingOptions, {"tags": tags, "loop": loop})
        options.point_to("keys", "key_count", rows("keys", table, 8))
        self._call("set_thing", _BODY, _native.text(name), shape._pack(),
                   options)

    def set_clock(self, seconds: float) -> None:
        """Moves the bodies that have keys. Call it before each tick."""
        self._call("set_clock", ctypes.c_double(seconds))

    def move_obstacle(self, name: str, position: ArrayLike,
                      rotation: ArrayLike | None = None) -> None:
        """With no rotation it keeps its own, as do the next two."""
        self._move(_OBSTACLE, name, position, rotation)

    def move_zone(self, name: str, position: ArrayLike,
                  rotation: ArrayLike | None = None) -> None:
        self._move(_ZONE, name, position, rotation)

    def move_body(self, name: str, position: ArrayLike,
                  rotation: ArrayLike | None = None) -> None:
        self._move(_BODY, name, position, rotation)

    def remove_obstacle(self, name: str) -> None:
        self._call("remove_thing", _OBSTACLE, _native.text(name))

    def remove_zone(self, name: str) -> None:
        self._call("remove_thing", _ZONE, _native.text(name))

    def remove_body(self, name: str) -> None:
        self._call("remove_thing", _BODY, _native.text(name))

    # Parts, holes and links.

    def set_part(self, name: str, map: Map, position: ArrayLike = (0, 0, 0),
                 rotation: ArrayLike = (0, 0, 0, 1), *,
                 moving: bool = False) -> None:
        self._call("set_part", _native.text(name), map._handle,
                   vec3("position", position), _native.quat(rotation),
                   int(moving))

    def move_part(self, name: str, position: ArrayLike,
                  rotation: ArrayLike | None = None) -> None:
        self._move(_PART, name, position, rotation)

    def remove_part(self, name: str) -> None:
        """It also unloads a tile."""
        self._call("remove_thing", _PART, _native.text(name))

    def load_tile(self, name: str) -> None:
        self._call("load_tile", _native.text(name))

    def stream_tiles(self, enabled: bool = True, *, distance: float = 0,
                     memory_mib: int = 0) -> None:
        self._call("stream_tiles", int(enabled), ctypes.c_double(distance),
                   _native.integer("memory_mib", memory_mib, ctypes.c_uint32))

    def set_hole(self, name: str, shape: Shape) -> None:
        self._set(_HOLE, name, shape)

    def hide_object(self, name: str, shape_name: str) -> None:
        """Adds a hole that switches off the baked shapes with that name."""
        self._call("hide_object", _native.text(name), _native.text(shape_name))

    def remove_hole(self, name: str) -> None:
        self._call("remove_thing", _HOLE, _native.text(name))

    def set_link(self, name: str, start: ArrayLike, end: ArrayLike, *,
                 cost: float | None = None, two_way: bool = False,
                 tags: Iterable[str] = (), enabled: bool = True) -> None:
        """With no cost, it costs the distance between its ends."""
        if cost is not None and cost < 0:
            raise ValueError("cost must not be negative")
        self._call("set_link", _native.text(name), vec3("start", start),
                   vec3("end", end), Packed(_structs.LinkOptions, {
                       "cost": -1 if cost == 0 else cost, "two_way": two_way,
                       "tags": tags, "disabled": not enabled}))

    def remove_link(self, name: str) -> None:
        self._call("remove_thing", _LINK, _native.text(name))

    def commit(self) -> None:
        """Waits until the world has the queued updates."""
        self._call("commit")

    # Agents. A wrong command gives an event of the kind COMMAND_REFUSED.

    def add_agent(self, agent: int, position: ArrayLike,
                  **options: Unpack[AgentOptions]) -> None:
        self._command("add_agent", agent, vec3("position", position),
                      Packed(_structs.AgentOptions, options, AgentOptions))

    def move_to(self, agent: int, goal: ArrayLike, *, part: str = "",
                **options: Unpack[PathOptions]) -> None:
        """With a part, the goal is in its frame. So for patrol and wander."""
        self._order(agent, options, kind=_MOVE_TO, point=goal, part=part)

    def follow(self, agent: int, target: str | int, distance: float,
               **options: Unpack[PathOptions]) -> None:
        """The target is a body's name, or another agent."""
        if isinstance(target, str):
            self._order(agent, options, kind=_FOLLOW_BODY, body=target,
                        distance=distance)
        else:
            self._order(agent, options, kind=_FOLLOW_AGENT, distance=distance,
                        agent=_native.integer("target", target))

    def patrol(self, agent: int, points: ArrayLike, *, part: str = "",
               **options: Unpack[PathOptions]) -> None:
        self._order(agent, options, points, kind=_PATROL, part=part)

    def wander(self, agent: int, center: ArrayLike, distance: float, *,
               part: str = "", **options: Unpack[PathOptions]) -> None:
        self._order(agent, options, kind=_WANDER, point=center,
                    distance=distance, part=part)

    def hide(self, agent: int, distance: float, *,
             threats: Sequence[str | int] = (), points: ArrayLike = (),
             **options: Unpack[PathOptions]) -> None:
        """A threat is a body's name or another agent, or else a point."""
        named = [threats] if isinstance(threats, str) else threats
        self._order(agent, options, points,
                    [each for each in named if not isinstance(each, str)],
                    bodies=[each for each in named if isinstance(each, str)],
                    kind=_HIDE, distance=distance)

    def keep_in_sight(self, agent: int, target: str | int, near: float,
                      far: float, *, min_height: float = -math.inf,
                      max_height: float = math.inf,
                      **options: Unpack[PathOptions]) -> None:
        who: dict[str, Any] = (
            {"kind": _KEEP_BODY_IN_SIGHT, "body": target}
            if isinstance(target, str) else
            {"kind": _KEEP_AGENT_IN_SIGHT,
             "agent": _native.integer("target", target)})
        self._order(agent, options, min_range=near, max_range=far,
                    min_height=min_height, max_height=max_height, **who)

    def stop(self, agent: int) -> None:
        self._order(agent, {}, kind=_STOP)

    def teleport(self, agent: int, position: ArrayLike) -> None:
        self._command("teleport_agent", agent, vec3("position", position))

    def report(self, agent: int, position: ArrayLike) -> None:
        """Says where an agent really is, if your own physics moves it."""
        self._command("report_agent", agent, vec3("position", position))

    def remove_agent(self, agent: int) -> None:
        self._command("remove_agent", agent)

    def tick(self, seconds: float) -> Tick:
        """Moves the agents on, and waits up to 30 s for the result."""
        self.begin_tick(seconds)
        return self.end_tick(30)

    def begin_tick(self, seconds: float) -> None:
        self._call("begin_tick", ctypes.c_double(seconds))

    def end_tick(self, wait: float = 0) -> Tick:
        tick = ctypes.POINTER(_structs.Tick)()
        with self._tick_lock:
            self._call("end_tick", ctypes.c_double(wait), ctypes.byref(tick))
            return Tick(tick.contents)

    def close(self) -> None:
        with self._tick_lock:  # The last tick's memory goes with the world.
            super().close()

    # Debug geometry.

    def nodes(self, *, free_space: bool = False, layer: int = 0,
              finest_level: int = 0, within: ArrayLike | None = None,
              most: int = 100_000) -> NDArray[np.void]:
        """The octree's nodes, as records with a box and a level."""
        return self._fill(
            "list_nodes", np.empty(most, dtype_of(_structs.Node)),
            Packed(_structs.NodeOptions, {
                "free_space": free_space, "finest_level": finest_level,
                "layer": layer, "within": _native.box("within", within)}))

    def agent_paths(self) -> Paths:
        return self._take_paths("list_agent_paths")

    def _call(self, function: str, *arguments: object) -> None:
        _native.call(function, self._handle, *arguments)

    def _take_paths(self, function: str, *arguments: object) -> Paths:
        found = ctypes.POINTER(_structs.Paths)()
        self._call(function, *arguments, ctypes.byref(found))
        try:
            return Paths(found.contents)
        finally:
            _native.call("free_paths", found)

    def _query(self, function: str, inputs: Floats, answer: Any,
               options: PathOptions) -> NDArray[Any]:
        answers = np.empty(len(inputs), answer)
        self._call(function, *_array(inputs), pack_path_options(options),
                   _native.pointer(answers))
        return answers

    def _fill(self, function: str, room: NDArray[Any],
              *arguments: object) -> NDArray[Any]:
        items, count = _array(room)
        self._call(function, *arguments, items, ctypes.byref(count))
        return room[:count.value].copy()

    def _places(self, function: str, tactic: Packed[_structs.Tactic],
                count: int, taken: ArrayLike, options: PathOptions) -> Floats:
        tactic.point_to("taken", "taken_count", rows("taken", taken))
        return self._fill(function, np.empty((count, 3)), tactic,
                          pack_path_options(options))

    def _set(self, role: int, name: str, shape: Shape, **options: Any) -> None:
        self._call("set_thing", role, _native.text(name), shape._pack(),
                   Packed(_structs.ThingOptions, options))

    def _move(self, role: int, name: str, position: ArrayLike,
              rotation: ArrayLike | None) -> None:
        self._call(
            "move_thing", role, _native.text(name), vec3("position", position),
            _structs.Quat() if rotation is None else _native.quat(rotation))

    def _command(self, function: str, agent: int, *arguments: object) -> None:
        self._call(function, _native.integer("agent", agent), *arguments)

    def _order(self, which: int, options: PathOptions, points: ArrayLike = (),
               agents: Sequence[int] = (), **fields: Any) -> None:
        order = Packed(_structs.Order, fields)
        ids = [_native.integer("threats", each) for each in agents]
        order.point_to("agents", "agent_count",
                       (ctypes.c_uint64 * len(ids))(*ids))
        order.point_to("points", "point_count", rows("points", points))
        self._command("order_agent", which, order, pack_path_options(options))


def _array(items: NDArray[Any]) -> tuple[ctypes.c_void_p, ctypes.c_size_t]:
    return _native.pointer(items), ctypes.c_size_t(len(items))


def _trips(starts: ArrayLike, goals: ArrayLike) -> Floats:
    ends = rows("starts", starts), rows("goals", goals)
    if len(ends[0]) != len(ends[1]) and 1 not in map(len, ends):
        raise ValueError(
            f"there are {len(ends[0])} starts but {len(ends[1])} goals")
    return np.ascontiguousarray(np.hstack(np.broadcast_arrays(*ends)))
