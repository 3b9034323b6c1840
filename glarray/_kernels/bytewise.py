"""Kernels on one-byte values, computed a word at a time and not lane by lane."""

from collections.abc import Iterable, Sequence

from glarray._graph import spec
from glarray._graph.dtypes import BOOL
from glarray._graph.spec import Value
from glarray._kernels.library import library
from glarray._kernels.source import Source
from glarray._kernels.types import suffix

LANES = 16


def can_compute(instructions: Iterable[spec.Instruction]) -> bool:
    """Whether these, which are all that varies from lane to lane, have forms for whole words."""
    return all(map(_has_word_form, instructions))


def _has_word_form(instruction: spec.Instruction) -> bool:
    match instruction:
        case spec.Lane():  # any instruction but a pick that uses it has no such form
            return True
        case spec.Pick(dtype=dtype):
            return dtype.itemsize == 1
        case spec.Apply(dtype=dtype, op=op, takes=takes):
            known = op == "cast" or f"bytes_{op}_{suffix(takes[-1])}" in library()
            return known and all(each.itemsize == 1 for each in (dtype, *takes))
    return False


def write(source: Source, instructions: Sequence[spec.Instruction], values: list[Value]) -> None:
    """Define `wN`, the sixteen bytes of value N, for each of the values."""
    for value in values:
        instruction = instructions[value]
        if isinstance(instruction, spec.Pick):
            words = f"v{instruction.chunk}[0]"
            if instruction.dtype == BOOL:
                words = source.call("bytes_nonzero_b8", words)
        elif isinstance(instruction, spec.Apply):
            # A value that is the same for every lane is repeated in each byte.
            arguments = [
                f"w{a}" if a in values else f"uvec4({source.encode(dtype, f'v{a}')} * 0x01010101u)"
                for a, dtype in zip(instruction.arguments, instruction.takes, strict=True)
            ]
            op, words = instruction.op, arguments[0]
            if op != "cast" or instruction.dtype == BOOL:
                op = "nonzero" if op == "cast" else op
                words = source.call(f"bytes_{op}_{suffix(instruction.takes[-1])}", *arguments)
        else:
            continue
        source.line(f"uvec4 w{value} = {words};")
