"""Writes src/stich/v1 from the .proto files. With --check, fails where the two differ."""

import argparse
import sys
import tempfile
from importlib import resources
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc_tools import protoc

HERE = Path(__file__).resolve().parent
PROTO = HERE.parent.parent / "proto"
PACKAGE = HERE / "src" / "stich" / "v1"


def exports(descriptors: FileDescriptorSet) -> str:
    """An __init__.py that offers every message, enum and enum value under one name, `v1`."""
    lines = ['"""The messages of the API. Written by generate.py: do not edit."""', ""]
    for file in descriptors.file:
        names = [message.name for message in file.message_type]
        for enum in file.enum_type:
            names += [enum.name, *(value.name for value in enum.value)]
        lines.append(f"from stich.v1.{Path(file.name).stem}_pb2 import (")
        lines += [f"    {name} as {name}," for name in names]
        lines.append(")")
    return "\n".join(lines) + "\n"


def generate() -> dict[str, str]:
    """The package's files, by name."""
    sources = sorted(str(path) for path in PROTO.glob("stich/v1/*.proto"))
    include = ["protoc", f"-I{PROTO}", f"-I{resources.files('grpc_tools') / '_proto'}"]
    with tempfile.TemporaryDirectory() as out:
        messages = [f"--python_out={out}", f"--pyi_out={out}", f"-o{out}/descriptors", *sources]
        services = [str(PROTO / "stich" / "v1" / it) for it in ("service.proto", "replay.proto")]
        stubs = [f"--grpc_python_out={out}", *services]
        if protoc.main(include + messages) or protoc.main(include + stubs):
            sys.exit("protoc failed")
        files = read(Path(out, "stich", "v1"))
        descriptors = FileDescriptorSet.FromString(Path(out, "descriptors").read_bytes())
    return files | {"__init__.py": exports(descriptors)}


def read(folder: Path) -> dict[str, str]:
    return {path.name: path.read_text("utf-8") for path in folder.glob("*.py*")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing")
    check = parser.parse_args().check
    wanted, found = generate(), read(PACKAGE)
    stale = sorted(name for name in wanted | found if wanted.get(name) != found.get(name))
    if check and stale:
        sys.exit(f"Out of step with proto/: {', '.join(stale)}. Run client/python/generate.py.")
    for name in stale:
        if name in wanted:
            (PACKAGE / name).write_text(wanted[name], "utf-8")
        else:
            (PACKAGE / name).unlink()


if __name__ == "__main__":
    main()
