"""The game record: a match as text that people can type. docs/reference/record.md has the syntax."""

from engine.record.decoding import MAX_RECORD_BYTES, RecordError, decode
from engine.record.reading import event_from_text, read_numbered, read_record
from engine.record.writing import event_to_text, write_record

__all__ = [
    "MAX_RECORD_BYTES",
    "RecordError",
    "decode",
    "event_from_text",
    "event_to_text",
    "read_numbered",
    "read_record",
    "write_record",
]
