#!/usr/bin/python3
"""An emaildrop plugin that notes on an event that it falls in a school break.

Python and gRPC come from the tool's `packages`, and the breaks from its `files`: see tool.hcl.
"""

import csv
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import Any

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

BREAKS = "/data/breaks.csv"

Field = descriptor_pb2.FieldDescriptorProto


def message(name: str, *fields: Field) -> Any:  # noqa: ANN401 - protobuf makes the class as the program runs
    """Declare those fields of a message in tool.proto that this plugin uses. Their numbers never change."""
    pool = descriptor_pool.DescriptorPool()
    file = descriptor_pb2.FileDescriptorProto(name=name, syntax="proto3")
    file.message_type.add(name=name, field=fields)
    pool.Add(file)
    return message_factory.MessageFactory(pool).GetPrototype(pool.FindMessageTypeByName(name))


def text(name: str, number: int, *, repeated: bool = False) -> Field:
    label = Field.LABEL_REPEATED if repeated else Field.LABEL_OPTIONAL
    return Field(name=name, number=number, type=Field.TYPE_STRING, label=label)


Manifest = message("Manifest", text("summary", 1))
Call = message("Call", text("argv", 3, repeated=True))
Result = message("Result", text("notes", 9, repeated=True))


def notes(day: date) -> list[str]:
    with open(BREAKS, encoding="utf-8", newline="") as file:
        return [
            f"No school: {row['name']}"
            for row in csv.DictReader(file)
            if date.fromisoformat(row["first"]) <= day <= date.fromisoformat(row["last"])
        ]


def describe(_request: bytes) -> bytes:
    return bytes(Manifest(summary="Notes that an event falls in a school break").SerializeToString())


def run(request: bytes) -> bytes:
    # The tool's allow block has vetted the argv. An exception fails the call, with its message.
    _, day = Call.FromString(request).argv
    return bytes(Result(notes=notes(date.fromisoformat(day))).SerializeToString())


def handler(method: Callable[[bytes], bytes]) -> "grpc.RpcMethodHandler[bytes, bytes]":
    return grpc.unary_unary_rpc_method_handler(lambda request, _context: method(request))


def main() -> None:
    service = grpc.method_handlers_generic_handler("emaildrop.tool.v1.Tool", {"Describe": handler(describe), "Run": handler(run)})
    server = grpc.server(ThreadPoolExecutor(1), [service])
    socket = os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "plugin")
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    print(f"1|1|unix|{socket}|grpc", flush=True)
    server.wait_for_termination()


if __name__ == "__main__":
    main()
