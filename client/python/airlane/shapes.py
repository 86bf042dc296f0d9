"""The shapes of a level, and of obstacles, zones and bodies."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _structs
from .options import Packed

PackedShape = Packed[_structs.Shape]


@dataclass(kw_only=True)
class Shape:
    """It is centred on its origin, and is scaled, rotated and then moved."""

    position: ArrayLike = (0, 0, 0)
    rotation: ArrayLike = (0, 0, 0, 1)  # A quaternion: x, y, z, w.
    scale: ArrayLike = (1, 1, 1)
    name: str | None = None  # In a bake, for World.hide_object().

    _kind: ClassVar[int] = 0

    def _pack(self) -> PackedShape:
        names = ("position", "scale", "size", "radius", "length", "name")
        packed = Packed(_structs.Shape, {
            "kind": self._kind, "rotation": _native.quat(self.rotation),
            **{name: getattr(self, name, None) for name in names}})
        packed.point_to("points", "point_count",
                        _native.rows("points", getattr(self, "points", ())))
        return packed


@dataclass
class Sphere(Shape):
    radius: float
    _kind = 1


@dataclass
class Box(Shape):
    size: ArrayLike
    _kind = 2


@dataclass
class Capsule(Shape):
    radius: float
    length: float  # Along y, without the two caps.
    _kind = 3


@dataclass
class Cylinder(Shape):
    radius: float
    length: float  # Along y.
    _kind = 4


@dataclass
class Hull(Shape):
    points: ArrayLike
    _kind = 5


@dataclass
class Mesh(Shape):
    """With no indices, each three points are a triangle."""

    points: ArrayLike
    indices: ArrayLike = ()
    _kind = 6

    def _pack(self) -> PackedShape:
        given = np.asarray(self.indices)
        indices = np.ascontiguousarray(given, np.uint32)
        if given.shape[1:] not in ((), (3,)) or (indices != given).any():
            raise ValueError("indices must be whole numbers from 0 up, three "
                             "for each triangle")
        packed = super()._pack()
        packed.point_to("indices", "index_count", indices.reshape(-1))
        return packed


@dataclass
class Heightmap(Shape):
    """heights[z][x] along y, one unit apart. NaN makes a hole."""

    heights: ArrayLike
    _kind = 7

    def _pack(self) -> PackedShape:
        heights = np.ascontiguousarray(self.heights, np.float32)
        if heights.ndim != 2:
            raise ValueError("heights must have two dimensions")
        packed = super()._pack()
        packed.point_to("heights", "rows", heights)
        packed.struct.columns = heights.shape[1]
        return packed
