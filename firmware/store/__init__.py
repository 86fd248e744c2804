"""Matches, pictures and seats, in one SQLite file. docs/reference/data.md describes it."""

from firmware.store.files import FILE_NAME, StoreError, check_store
from firmware.store.lock import FolderError, FolderInUse, FolderLock
from firmware.store.rows import Picture, Saved
from firmware.store.store import Store, read_through

__all__ = [
    "FILE_NAME",
    "FolderError",
    "FolderInUse",
    "FolderLock",
    "Picture",
    "Saved",
    "Store",
    "StoreError",
    "check_store",
    "read_through",
]
