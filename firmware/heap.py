"""Makes glibc's allocator give freed memory back to the system. With any other, these do nothing."""

import ctypes
import platform

_LIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_OPTIONS = {
    -8: 1,  # M_ARENA_MAX: a thread's own heap cannot be trimmed at its top
    -3: 12 * 2**20,  # M_MMAP_THRESHOLD: over a camera's frame, and under the blocks of a large photo
    -1: 20 * 2**20,  # M_TRIM_THRESHOLD: so that each frame need not ask the system for its memory
}


def tune_heap() -> None:
    """Call it before threads start."""
    if _LIBC:
        for option, value in _OPTIONS.items():
            _LIBC.mallopt(option, value)


def trim_heap() -> None:
    if _LIBC:
        _LIBC.malloc_trim(0)
