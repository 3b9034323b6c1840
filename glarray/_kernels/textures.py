"""Reading packed words from textures, and writing them as a fragment's colours."""

from glarray._graph import spec
from glarray._kernels.arrays import Arrays
from glarray._kernels.source import Source, parameter


class Textures(Arrays):
    def __init__(self, kernel: spec.KernelSpec, source: Source) -> None:
        super().__init__(kernel, source)
        self._widths = [4] * len(self._widths)

    def declarations(self) -> list[str]:
        inputs = len(self._kernel.inputs)
        lines = [f"uniform usampler2D a{n};" for n in range(inputs)]
        for n in range(len(self._kernel.stores)):
            lines.append(f"layout(location = {n}) out uvec4 a{inputs + n};")
        return lines

    def invocation(self) -> str:
        return "(uint(gl_FragCoord.y) << TEXTURE_BITS | uint(gl_FragCoord.x))"

    def _unit(self, array: int, index: str) -> str:
        number = f"min({index}, {parameter(self._kernel.inputs[array])} - 1u)"
        return f"texelFetch(a{array}, {self._source.call('texel_at', number)}, 0)"

    def store_chunk(self, store: spec.Store, name: str, first: str) -> None:
        self._source.line(f"a{self.number(store)} = {name}[0];")
