"""Makes glibc's allocator give freed memory back to the system. With any other, these do nothing."""

import ctypes
import platform

_LIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call it before threads start. A thread's own heap cannot be trimmed at its top."""
    if _LIBC:
        _LIBC.mallopt(_M_ARENA_MAX, 1)


def trim_heap() -> None:
    if _LIBC:
        _LIBC.malloc_trim(0)
