"""Finds bytes that decoding drops, about which two readers of one event could disagree."""

from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from stich._require import require

_VARINT, _DELIMITED = 0, 2
#: What a varint of each type may be, read as a signed 64-bit number.
_WIDTHS = {
    FieldDescriptor.TYPE_BOOL: range(2),
    FieldDescriptor.TYPE_UINT32: range(2**32),
    FieldDescriptor.TYPE_SINT32: range(2**32),
    FieldDescriptor.TYPE_INT32: range(-(2**31), 2**31),
    FieldDescriptor.TYPE_ENUM: range(-(2**31), 2**31),
    FieldDescriptor.TYPE_INT64: range(-(2**63), 2**63),
}


def check_no_surplus(message: Any, data: bytes, at: str) -> None:
    """`data` has been decoded by the descriptor `message`, so it is not cut short."""
    given: set[str] = set()
    position = 0
    while position < len(data):
        key, position = _number(data, position, range(2**32), at)
        require(key >> 3 in message.fields_by_number, f"{at} has an unknown field")
        field = message.fields_by_number[key >> 3]
        slot = (field.containing_oneof or field).name
        is_list = not field.has_presence and field.default_value == []
        require(is_list or slot not in given, f"{at} gives its {slot} more than once")
        given.add(slot)
        width = _WIDTHS.get(field.type)
        if key & 7 == _VARINT and width:
            _, position = _number(data, position, width, at)
            continue
        is_delimited = key & 7 == _DELIMITED and (is_list or not width)
        require(is_delimited, f"{at} gives its {field.name} the wrong wire type")
        length, start = _number(data, position, range(2**32), at)
        position = start + length
        if field.message_type:
            check_no_surplus(field.message_type, data[start:position], at)
        while width and start < position:
            _, start = _number(data, start, width, at)


def _number(data: bytes, start: int, width: range, at: str) -> tuple[int, int]:
    """A varint, and the position after it."""
    value, end = data[start] & 0x7F, start
    while data[end] & 0x80:
        end += 1
        value |= (data[end] & 0x7F) << 7 * (end - start)
    require(data[end] or end == start, f"{at} has a number that is padded")
    signed = value - 2**64 if value >> 63 == 1 else value
    require(signed in width, f"{at} has a number that is wider than its field")
    return value, end + 1
