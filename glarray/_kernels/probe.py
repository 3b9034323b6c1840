"""The shader that shows what a driver's arithmetic really does."""

from glarray._graph.limits import GROUP_SIZE

SAMPLES = 8 * GROUP_SIZE
RESULTS = 4


def probe_source() -> str:
    """From `SAMPLES` pairs of each width: a / b, sqrt(a), a * b, and the error of a * b by fma."""
    blocks, bodies = [], []
    for binding, scalar in enumerate(("float", "double")):
        blocks.append(
            f"layout(std430, binding = {binding}) buffer B{binding} {{ {scalar} x{binding}[]; }};"
        )
        bodies.append(f"""
    {{
        precise {scalar} a = x{binding}[i], b = x{binding}[i + {SAMPLES}u];
        precise {scalar} quotient = a / b, root = sqrt(a), product = a * b;
        precise {scalar} error = fma(a, b, -product);
        x{binding}[i] = quotient;
        x{binding}[i + {SAMPLES}u] = root;
        x{binding}[i + {2 * SAMPLES}u] = product;
        x{binding}[i + {3 * SAMPLES}u] = error;
    }}""")
    declarations = "\n".join(blocks)
    return f"""#version 430
layout(local_size_x = {GROUP_SIZE}) in;
{declarations}
void main() {{
    uint i = gl_GlobalInvocationID.x;{"".join(bodies)}
}}
"""
