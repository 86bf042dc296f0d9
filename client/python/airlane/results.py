"""What a world's calls return. These are copies, which are yours to keep."""

import ctypes
import enum
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native, _structs
from ._native import Floats


class PathStatus(enum.StrEnum):
    COMPLETE = enum.auto()
    PARTIAL = enum.auto()  # It can be flown, but stops short of the goal.
    UNREACHABLE = enum.auto()
    BUDGET_EXHAUSTED = enum.auto()  # The search gave up. A route may exist.
    START_BLOCKED = enum.auto()
    GOAL_BLOCKED = enum.auto()
    OUT_OF_BOUNDS = enum.auto()
    SUPERSEDED = enum.auto()
    INVALID = enum.auto()


class HitKind(enum.IntEnum):
    NOTHING = 0
    LEVEL = 1
    OBSTACLE = 2
    BODY = 3


class AgentState(enum.IntEnum):
    IDLE = 0
    MOVING = 1
    WAITING = 2
    STUCK = 3
    ARRIVED = 4
    FAILED = 5


class EventKind(enum.IntEnum):
    ARRIVED = 0
    FAILED = 1
    STUCK = 2
    MOVING_AGAIN = 3
    PASSED_POINT = 4
    COMMAND_REFUSED = 5
    AT_LINK = 6  # The message is the link's name, and the point its exit.
    UPDATE_REFUSED = 100
    DISCONNECTED = 101
    CONNECTED = 102
    WORLD_REPLACED = 103


# Indexed by the library's number for a status.
STATUSES = np.array(list(PathStatus), object)


def dtype_of(struct: Any) -> np.dtype[np.void]:
    """A struct as NumPy's record, in which a point is three numbers."""
    formats = {_structs.Vec3: "3f8", _structs.Box: "(2,3)f8",
               ctypes.c_char * 132: "S132", ctypes.c_char_p: np.uintp,
               ctypes.c_void_p: np.uintp}
    return np.dtype([(name, formats.get(kind, kind))
                     for name, kind in struct._fields_], align=True)


_PATH = dtype_of(_structs.Path)
_POSE = dtype_of(_structs.Pose)


@dataclass(frozen=True, eq=False)
class Path:
    status: PathStatus
    points: Floats  # One row for each. It has none if there is no path.
    length: float
    cost: float
    message: str  # Why it is not complete, or which limit a curve breaks.
    times: Floats | None  # When a curve or a timed path is at each point.
    links: dict[int, str]  # Their names, by the index of the point before.
    tile: str  # One that it needs and is not loaded, or else "".
    headings: Floats | None  # A curve's direction at each point.
    banks: Floats | None  # The roll about that direction, in degrees.


def _links_of(path: _structs.Path) -> dict[int, str]:
    links = ctypes.cast(path.links, ctypes.POINTER(_structs.PathLink))
    return {link.index: link.name.decode() for link in links[:path.link_count]}


class Paths:
    """Many paths as arrays. Indexing or iterating gives each as a Path."""

    def __init__(self, found: _structs.Paths) -> None:
        items = _native.copy_array(found.items, found.count, _PATH)
        self.statuses: NDArray[Any] = STATUSES[items["status"]]
        self.lengths: Floats = items["length"]
        self.costs: Floats = items["cost"]
        self.agents: NDArray[np.uint64] = items["agent"]

        # Path i has the points from offsets[i] up to offsets[i + 1].
        self.points: Floats = _native.copy_array(
            found.points, found.point_count, "3f8")
        self.offsets: NDArray[np.int64] = np.insert(
            np.cumsum(items["point_count"], dtype=np.int64), 0, 0)

        def for_each_point(field: str, kind: str) -> dict[int, Floats]:
            return {i: _native.copy_array(
                int(items[field][i]), items["point_count"][i], kind)
                for i in np.flatnonzero(items[field]).tolist()}

        self._times = for_each_point("times", "f8")
        self._headings = for_each_point("headings", "3f8")
        self._banks = for_each_point("banks", "f8")
        paths = ctypes.cast(found.items, ctypes.POINTER(_structs.Path))
        unfinished = np.flatnonzero(items["status"]).tolist()
        self._messages = {i: paths[i].message.decode()
                          for i in [*self._times, *unfinished]}
        self._tiles = {i: paths[i].tile.decode() for i in unfinished}
        self._links = {i: _links_of(paths[i])
                       for i in np.flatnonzero(items["link_count"]).tolist()}

    def __len__(self) -> int:
        return len(self.statuses)

    def __getitem__(self, index: int) -> Path:
        i = range(len(self))[index]
        return Path(self.statuses[i],
                    self.points[self.offsets[i]:self.offsets[i + 1]],
                    float(self.lengths[i]), float(self.costs[i]),
                    self._messages.get(i, ""), self._times.get(i),
                    self._links.get(i, {}), self._tiles.get(i, ""),
                    self._headings.get(i), self._banks.get(i))

    def __iter__(self) -> Iterator[Path]:
        return (self[i] for i in range(len(self)))


@dataclass(frozen=True)
class Event:
    kind: EventKind
    agent: int
    detail: int
    message: str
    point: tuple[float, float, float]


class Tick:
    """The events, and one row for each agent if a step has come back."""

    def __init__(self, tick: _structs.Tick) -> None:
        poses = _native.copy_array(tick.poses, tick.pose_count, _POSE)
        self.agents: NDArray[np.uint64] = poses["agent"]
        self.positions: Floats = poses["position"]
        self.velocities: Floats = poses["velocity"]
        self.facings: Floats = poses["facing"]
        self.banks: Floats = poses["bank"]  # Of aircraft, in degrees.
        self.states: NDArray[np.int32] = poses["state"]  # Each an AgentState.
        events = ctypes.cast(tick.events, ctypes.POINTER(_structs.Event))
        self.events = [Event(EventKind(each.kind), each.agent, each.detail,
                             each.message.decode(),
                             (each.point.x, each.point.y, each.point.z))
                       for each in events[:tick.event_count]]
