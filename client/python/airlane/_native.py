"""Loads libairlane, calls it, and converts values on the way."""

import ctypes
import enum
import operator
import os
import weakref
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs

Floats = NDArray[np.float64]

_library = ctypes.CDLL(str(Path(__file__).with_name("libairlane.so")))
_library.airlane_last_error.restype = ctypes.c_char_p

ErrorCode = enum.IntEnum(
    "ErrorCode",
    "CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND "
    "ALREADY_EXISTS PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION "
    "ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE DATA_LOSS "
    "UNAUTHENTICATED", module="airlane")


class AirlaneError(Exception):
    """A call failed. The message names the cause."""

    def __init__(self, message: str, code: int = ErrorCode.UNKNOWN) -> None:
        super().__init__(message)
        self.code = ErrorCode(code)


def call(name: str, *arguments: object) -> None:
    """Calls a C function. Numbers other than 32-bit ones must be wrapped."""
    if code := getattr(_library, "airlane_" + name)(*arguments):
        raise AirlaneError(
            _library.airlane_last_error().decode(errors="replace"), code)


class Handle:
    """An object of the library's. close() or the collector destroys it."""

    def __init__(self, handle: ctypes.c_uint64, destroy: str) -> None:
        self._id = handle
        self._process = os.getpid()
        self._finalize = weakref.finalize(
            self, _destroy, destroy, handle, self._process)

    @property
    def _handle(self) -> ctypes.c_uint64:
        # The library's threads do not exist in a forked child, so a call
        # would wait for ever.
        if os.getpid() != self._process:
            raise AirlaneError(
                f"this {type(self).__name__} was made before a fork; make "
                "another in this process", ErrorCode.FAILED_PRECONDITION)
        return self._id

    def close(self) -> None:
        self._finalize()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")


def _destroy(function: str, handle: ctypes.c_uint64, process: int) -> None:
    if os.getpid() == process:
        call(function, handle)


def text(value: str | bytes) -> bytes:
    encoded = value.encode() if isinstance(value, str) else value
    if b"\0" in encoded:
        raise ValueError(f"{value!r} has a null character")
    return encoded


def integer(name: str, value: int, kind: Any = ctypes.c_uint64) -> Any:
    """Unlike ctypes, it refuses a number that does not fit."""
    converted = kind(operator.index(value))
    if converted.value != value:
        raise ValueError(f"{name} is out of range: {value}")
    return converted


def rows(name: str, values: ArrayLike, width: int = 3) -> Floats:
    """Gives an array of shape (n, width). One row may come by itself."""
    array = np.ascontiguousarray(values, np.float64)
    if array.size > 0 and array.shape[-1] != width:
        raise ValueError(f"{name} must have {width} numbers in each row, but "
                         f"its shape is {array.shape}")
    return array.reshape(-1, width)


def _numbers(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    array = np.ascontiguousarray(values, np.float64)
    if array.shape != shape:
        raise ValueError(
            f"{name} must have the shape {shape}, but has {array.shape}")
    return array


def vec3(name: str, point: ArrayLike) -> _structs.Vec3:
    return _structs.Vec3.from_buffer_copy(_numbers(name, point, (3,)).data)


def quat(rotation: ArrayLike) -> _structs.Quat:
    return _structs.Quat.from_buffer_copy(
        _numbers("rotation", rotation, (4,)).data)


def box(name: str, corners: ArrayLike | None) -> _structs.Box:
    if corners is None:
        return _structs.Box()
    return _structs.Box.from_buffer_copy(_numbers(name, corners, (2, 3)).data)


def pointer(array: NDArray[Any]) -> ctypes.c_void_p:
    """The result keeps the array alive."""
    return array.ctypes.data_as(ctypes.c_void_p)


def copy_array(address: int | None, count: int, kind: Any) -> NDArray[Any]:
    """Copies an array of the library's."""
    array = np.empty(count, kind)
    if count > 0:
        ctypes.memmove(array.ctypes.data, address or 0, array.nbytes)
    return array
