"""Bakes, loads and saves maps."""

import ctypes
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _structs
from .options import Packed
from .shapes import Shape

FilePath = str | os.PathLike[str]


class Walker(NamedTuple):
    """An NPC that walks: an upright cylinder."""

    radius: float
    height: float
    step: float
    max_slope: float = 45


class Map(_native.Handle):
    """A baked level, which any number of worlds can share."""

    def __init__(self, handle: ctypes.c_uint64) -> None:
        super().__init__(handle, "destroy_map")
        info = self._info()
        self.bounds: _native.Floats = np.frombuffer(
            bytes(info.bounds)).reshape(2, 3)
        self.voxel_size: float = info.voxel_size
        self.radii: list[float] = _native.copy_array(
            info.radii, info.radius_count, np.float64).tolist()
        self.warnings: list[str] = info.warnings.decode().splitlines()

    def save(self, path: FilePath) -> None:
        _native.call("save_map", self._handle, _native.text(os.fsencode(path)))

    def __bytes__(self) -> bytes:
        """The contents of its .airmap file."""
        info = self._info()
        return ctypes.string_at(info.file, info.file_size)

    def _info(self) -> _structs.MapInfo:
        info = ctypes.POINTER(_structs.MapInfo)()
        _native.call("get_map_info", self._handle, ctypes.byref(info))
        return info.contents


def load_map(path: FilePath) -> Map:
    handle = ctypes.c_uint64()
    _native.call("load_map", _native.text(os.fsencode(path)),
                 ctypes.byref(handle))
    return Map(handle)


def decode_map(file: bytes) -> Map:
    handle = ctypes.c_uint64()
    _native.call("decode_map", ctypes.c_char_p(file),
                 ctypes.c_size_t(len(file)), ctypes.byref(handle))
    return Map(handle)


def bake(shapes: Iterable[Shape], *, radii: ArrayLike = (),
         walkers: Sequence[Walker] = (), voxel_size: float = 0,
         bounds: ArrayLike | None = None, padding: float = 0,
         seeds: ArrayLike = (), z_up: bool = False, threads: int = 0,
         tile_size: float = 0, path: FilePath | None = None,
         progress: Callable[[float], object] | None = None) -> Map:
    """Ctrl-C cancels it, and so does an exception from `progress`.

    With a `tile_size`, it bakes a vast level in tiles, straight to `path`.
    """
    if (tile_size != 0) != (path is not None):
        raise ValueError("tile_size and path go together")
    tiling = () if path is None else (ctypes.c_double(tile_size),
                                      _native.text(os.fsencode(path)))
    packed = [shape._pack() for shape in shapes]
    level = (_structs.Shape * len(packed))(*(each.struct for each in packed))
    done, is_cancelled = 0.0, False

    def note(_: object, share: float) -> bool:
        nonlocal done
        done = share
        return is_cancelled

    options = Packed(_structs.BakeOptions, {
        "voxel_size": voxel_size, "bounds": _native.box("bounds", bounds),
        "padding": padding, "z_up": z_up, "threads": threads,
        "progress": _structs.Progress(note)})
    options.point_to("radii", "radius_count", np.array(radii, float).ravel())
    options.point_to("walkers", "walker_count", _native.rows(
        "walkers", [Walker(*each) for each in walkers], 4))
    options.point_to("seeds", "seed_count", _native.rows("seeds", seeds))

    def run() -> Map:
        handle = ctypes.c_uint64()
        _native.call("bake_tiles" if tiling else "bake", level,
                     ctypes.c_size_t(len(level)), options, *tiling,
                     ctypes.byref(handle))
        return Map(handle)

    # This thread stays in Python, where a signal can reach it.
    with ThreadPoolExecutor(1) as pool:
        baking = pool.submit(run)
        try:
            while not baking.done():
                if progress:
                    progress(done)
                wait([baking], 0.05)
        finally:
            is_cancelled = True
    return baking.result()
