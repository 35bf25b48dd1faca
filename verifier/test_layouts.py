"""Bytes that decoding would drop are refused, in every field."""

import pytest
import verify
from google.protobuf.descriptor import Descriptor, FieldDescriptor

from stich import v1

TYPES = {
    getattr(FieldDescriptor, f"TYPE_{name.upper()}"): name
    for name in [*verify.WIDTHS, "bytes", "string"]
}


def layouts_from(message: Descriptor) -> dict[str, str]:
    found, kinds = {}, []
    assert len(message.oneofs) <= 1
    for number, field in enumerate(sorted(message.fields, key=lambda it: it.number), 1):
        assert field.number == number
        if inner := field.message_type:
            found |= layouts_from(inner)
        is_list = not field.has_presence and field.default_value == []
        mark = "|" if field.containing_oneof else "*" if is_list else ""
        kinds.append(mark + (name_of(inner) if inner else TYPES[field.type]))
    return found | {name_of(message): " ".join(kinds)}


def name_of(message: Descriptor) -> str:
    return message.name if message.fields else "empty"


def check(name: str, hex: str) -> None:
    verify.Message(bytes.fromhex(hex)).check_layout(name)


def test_the_layouts_are_those_of_the_proto_files() -> None:
    event, stub = (layouts_from(it.DESCRIPTOR) for it in (v1.MatchEvent, v1.MatchStub))
    assert event | stub == verify.LAYOUTS


@pytest.mark.parametrize(
    ("name", "widest", "wider"),
    [
        ("Settings", "18 01", "18 02"),
        ("MatchEvent", "08 ffffffff0f", "08 ffffffff1f"),
        ("Score", "10 ffffffff0f", "10 ffffffff2f"),
        ("Timestamp", "10 ffffffff07", "10 ffffffff47"),
        ("Timestamp", "10 ffffffffffffffffff01", "10 ffffffff0f"),
        ("Timestamp", "08 ffffffffffffffffff01", "08 ffffffffffffffffff03"),
        ("Play", "12 06 08 ffffffff07", "12 06 08 ffffffff17"),
        ("FalsePassCaught", "0a 06 01 ffffffff07", "0a 06 01 ffffffff17"),
    ],
    ids=["bool", "uint32", "sint32", "int32", "negative", "int64", "enum", "packed"],
)
def test_a_number_wider_than_its_field_is_refused(name: str, widest: str, wider: str) -> None:
    check(name, widest)
    with pytest.raises(verify.Wrong, match="wider than its field"):
        check(name, wider)


@pytest.mark.parametrize(
    ("name", "hex", "problem"),
    [
        ("Play", "12 02 48 01", "Card has an unknown field"),
        ("Play", "08 01 08 02", "repeated"),
        ("SeatAction", "12 00 1a 00", "two of its choices"),
        ("FalsePassCaught", "08 8100", "padded"),
        ("Play", "0a 01 01", "not one number"),
        ("Cut", "08 01", "holds a number"),
    ],
)
def test_other_surplus_is_refused(name: str, hex: str, problem: str) -> None:
    with pytest.raises(verify.Wrong, match=problem):
        check(name, hex)


def test_another_order_a_written_default_or_an_unpacked_list_is_sound() -> None:
    check("Play", "12 02 08 01 08 00")
    check("FalsePassCaught", "08 01 08 02")
