"""How each dtype is held in a shader's registers."""

from glarray._graph.dtypes import DType

# Narrow integers are sign- or zero-extended, float16 is a float that float16 can represent, and
# 64-bit integers are (low word, high word), so that they need no extension.
GLSL_TYPES = {
    "b8": "bool",
    "i8": "int",
    "i16": "int",
    "i32": "int",
    "i64": "uvec2",
    "u8": "uint",
    "u16": "uint",
    "u32": "uint",
    "u64": "uvec2",
    "f16": "float",
    "f32": "float",
    "f64": "double",
    "c64": "vec2",
    "c128": "dvec2",
}

# The type whose routines serve a narrow one, with `narrow_<type>` applied to the result.
WIDENED = {"i8": "i32", "i16": "i32", "u8": "u32", "u16": "u32", "f16": "f32"}

WORD_TYPES = {1: "uint", 2: "uvec2", 4: "uvec4"}


def suffix(dtype: DType) -> str:
    return f"{dtype.kind}{8 * dtype.itemsize}"


def glsl_type(dtype: DType) -> str:
    return GLSL_TYPES[suffix(dtype)]


def words_in(dtype: DType) -> int:
    return -(-dtype.itemsize // 4)
