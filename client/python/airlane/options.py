"""The keyword arguments that calls share, and their structs."""

import ctypes
import enum
import math
from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypedDict, TypeVar

from numpy.typing import ArrayLike

from . import _native, _structs


class WorldOptions(TypedDict, total=False):
    server: str | None  # HOST:PORT. Without one, the world is embedded.
    name: str | None
    token: str | None
    tls: bool
    tls_authority: str | None  # PEM text, like the next two.
    tls_certificate: str | None
    tls_key: str | None
    workers: int
    timeout: float
    agent_delay: int


class PathOptions(TypedDict, total=False):
    radius: float
    walk: bool
    snap_distance: float  # 0 turns snapping off.
    goal_tolerance: float
    margin: float
    allow_partial: bool
    max_expansions: int
    ignored_names: Iterable[str]
    ignored_tags: Iterable[str]
    forbidden_zones: Iterable[str]
    zone_costs: Mapping[str, float]
    via: ArrayLike
    lowest: float
    highest: float
    max_speed: float  # Any of these three asks for a curve with times.
    max_acceleration: float
    turn_radius: float
    links: bool  # For an agent, its own option decides this.
    forbidden_links: Iterable[str]
    min_speed: float  # It makes the flyer an aircraft, and asks for a curve.
    climb_angle: float  # In degrees, like the next.
    dive_angle: float
    velocity: ArrayLike
    arrive_heading: ArrayLike
    gravity: float
    depart: float  # It asks for a timed path, which needs a speed.
    speed: float
    body_margin: float
    time_margin: float


class LinkUse(enum.IntEnum):
    """What an agent does at a link, besides giving an AT_LINK event."""

    GO_THROUGH = 0
    STOP = 1  # It waits there for World.teleport().
    NONE = 2  # Its paths take no links.


class AgentOptions(TypedDict, total=False):
    radius: float
    walk: bool
    max_speed: float
    max_acceleration: float
    priority: int
    groups: int
    ignored_groups: int
    velocity: ArrayLike
    links: LinkUse
    min_speed: float  # It makes the agent an aircraft.
    turn_radius: float
    climb_angle: float
    dive_angle: float


Struct = TypeVar("Struct", bound=ctypes.Structure)


class Packed(Generic[Struct]):
    """Fills a struct, and keeps alive all that it points to."""

    def __init__(self, kind: type[Struct], values: Mapping[str, Any],
                 known: Any = None) -> None:
        self.struct = kind(struct_size=ctypes.sizeof(kind))
        self._as_parameter_ = ctypes.byref(self.struct)
        self._kept: list[object] = []
        types = {field[0]: field[1] for field in kind._fields_}
        for name, value in values.items():
            if known and name not in known.__annotations__:
                raise TypeError(f"there is no option called {name}")
            if value is None:
                continue
            if name in types:
                setattr(self.struct, name,
                        self._convert(name, value, types[name]))
            else:
                setattr(self.struct.aircraft, name, _limit(name, value))

    def point_to(self, field: str, count: str, items: Any) -> None:
        """Takes a ctypes array or a NumPy array."""
        self._kept.append(items)
        setattr(self.struct, count, len(items))
        setattr(self.struct, field,
                ctypes.addressof(items) if isinstance(items, ctypes.Array)
                else items.ctypes.data)

    def _convert(self, name: str, value: Any, kind: Any) -> Any:
        if kind is ctypes.c_char_p:
            return _native.text(value)
        if kind is _structs.Vec3:
            return _native.vec3(name, value)
        if kind is _structs.Names:
            names = [value] if isinstance(value, str) else list(value)
            items = (ctypes.c_char_p * len(names))(*map(_native.text, names))
            self._kept.append(items)
            return _structs.Names(ctypes.addressof(items), len(items))
        if kind in (ctypes.c_int32, ctypes.c_uint32, ctypes.c_int64):
            return _native.integer(name, value, kind)
        return value


def _limit(name: str, value: float) -> float:
    """One of an aircraft's. The library takes an angle of 0 as no limit."""
    if value < 0:
        raise ValueError(f"{name} must not be negative")
    return -1 if value == 0 and name != "min_speed" else value


def pack_path_options(options: PathOptions) -> Packed[_structs.PathOptions]:
    plain: dict[str, Any] = {"lowest": -math.inf, "highest": math.inf}
    plain.update(item for item in options.items() if item[1] is not None)
    via = plain.pop("via", ())
    costs = plain.pop("zone_costs", {})
    if plain.get("snap_distance") == 0:
        plain["snap_distance"] = -1
    packed = Packed(_structs.PathOptions, plain, PathOptions)
    packed.struct.timed = "depart" in plain or "speed" in plain
    packed.point_to("via", "via_count", _native.rows("via", via))
    priced = [_structs.ZoneCost(_native.text(tag), cost)
              for tag, cost in costs.items()]
    packed.point_to("zone_costs", "zone_cost_count",
                    (_structs.ZoneCost * len(priced))(*priced))
    return packed
