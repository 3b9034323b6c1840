"""The compute shader for a `TunedSpec`: declarations, then a routine that holds `main`."""

from glarray._graph.spec import TunedSpec
from glarray._kernels.library import library
from glarray._kernels.source import GROUP_INDEX, parameter, preamble


def render_tuned(kernel: TunedSpec, traits: frozenset[str]) -> str:
    offsets = [f"OFFSET{n}" for n in range(len(kernel.input_types))]
    uniforms = ["GROUPS", *offsets, *kernel.parameters]
    lines = [f"layout(local_size_x = {kernel.group_size}) in;", f"#define GROUP ({GROUP_INDEX})"]
    lines += [f"#define {name} {parameter(n)}" for n, name in enumerate(uniforms, 1)]
    lines += [f"#define {name} {value}" for name, value in kernel.defines]
    # Without these qualifiers a matmul is more than twice as slow on NVIDIA.
    arrays = [("readonly", glsl, f"a{n}") for n, glsl in enumerate(kernel.input_types)]
    arrays.append(("coherent" if kernel.updates else "writeonly", kernel.result_type, "result"))
    lines += [
        f"layout(std430, binding = {n}) {access} restrict buffer Array{n} {{ {glsl} {name}[]; }};"
        for n, (access, glsl, name) in enumerate(arrays)
    ]
    sections = (
        preamble(traits, len(uniforms) + 1),
        "\n".join(lines),
        library().link([kernel.routine]),
    )
    return "\n\n".join(sections) + "\n"
