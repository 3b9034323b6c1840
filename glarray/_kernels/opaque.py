"""What stands in for `precise` on drivers that lack it: a rewrite of the shader's text.

A compiler can only rearrange floating-point arithmetic whose operands it can see. So each operand
goes through an integer operation with a uniform that is always zero: `(a + b) - a` becomes

    opaque_left(opaque_left(a) + opaque_right(b)) - opaque_right(a)

The two sides use different integer operations, so that `x - x` is not recognized either. The result
of a comparison is hidden too, or `!(a < b)` would become `a >= b`.

The text includes users' snippets. Whatever is not known to be a float, such as a matrix or a
macro's expansion, is left as it is, and so are constant expressions and the numbering of lines.
"""

import re
from enum import Enum, auto
from typing import NamedTuple


class _Type(Enum):
    FLOAT = auto()  # a scalar or a vector, of either width
    FLOAT_ARRAY = auto()
    INTEGER = auto()  # or a bool
    UNKNOWN = auto()


class _Value(NamedTuple):
    type: _Type
    constant: bool = False


class _Expression(NamedTuple):
    value: _Value
    first: int
    last: int


_UNKNOWN = _Value(_Type.UNKNOWN)
_TOKEN = re.compile(
    r"""((?:\s+|//.*|/\*[\s\S]*?\*/)*)
        (\#(?:\\\n|.)* | 0[xX]\w+ | (?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\w* | \w+
         | <<=? | >>=? | \+\+ | -- | && | \|\| | \^\^ | [-+*/%&|^<>=!]=? | \S | \Z)""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"\.?\d")
_FLOAT_LITERAL = re.compile(r"\d*\.|\d+[eE]")
_ALIAS = re.compile(r"#\s*define\s+(\w+)\s+(?:(\w+)\((?:[^()]|\([^()]*\))*\)|([\w.]+))\s*")
_TYPES = {
    **dict.fromkeys("float vec2 vec3 vec4 double dvec2 dvec3 dvec4".split(), _Type.FLOAT),
    **dict.fromkeys(["int", "uint", "bool"], _Type.INTEGER),
    **{f"{kind}vec{size}": _Type.INTEGER for kind in "iub" for size in "234"},
}
_CONTROL = {"if", "for", "while", "switch"}
_KEYWORDS = set("return else do case struct const precise in out inout uniform flat".split())
_KEYWORDS |= {"lowp", "mediump", "highp", *_CONTROL}
_FROM_BITS = {"intBitsToFloat", "uintBitsToFloat", "packDouble2x32"}
# Built-ins whose result has the type of their arguments, and those that give something else.
_MATH = set(
    """abs sign floor ceil trunc round roundEven fract mod min max clamp mix step smoothstep fma
    sqrt inversesqrt pow exp exp2 log log2 sin cos tan asin acos atan sinh cosh tanh asinh acosh
    atanh radians degrees length distance dot cross normalize reflect refract faceforward""".split()
)
_TESTS = set(
    "isnan isinf lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual".split()
)
_CONVERSIONS = {"float", "double", "int", "uint", "bool"}

_ARITHMETIC = {"+", "-", "*", "/"}
_COMPARISONS = {"<", ">", "<=", ">=", "==", "!="}
_LEVELS = "= += -= *= /= %= <<= >>= &= |= ^=,?,||,^^,&&,|,^,&,== !=,< > <= >=,<< >>,+ -,* / %"
_PRECEDENCE = {op: n for n, level in enumerate(_LEVELS.split(",")) for op in level.split()}
_ASSIGNMENT, _UNARY = 0, max(_PRECEDENCE.values()) + 1


def hide_operands(code: str) -> str:
    return _Rewriter(code).rewrite()


class _Rewriter:
    """A precedence parser that skips what it does not know, and edits the tokens in place."""

    def __init__(self, code: str) -> None:
        self._gaps, self._tokens = zip(*_TOKEN.findall(code), strict=True)
        self._edited = list(self._tokens)
        self._position = 0
        self._types = dict(_TYPES)
        self._functions = dict.fromkeys(_FROM_BITS, _Value(_Type.FLOAT))
        self._globals: dict[str, _Value] = {}
        self._variables = self._globals
        self._frozen = False  # within what has to stay a constant expression

    def rewrite(self) -> str:
        depth = 0
        while token := self._peek():
            if token in _KEYWORDS:
                self._position += 2 if token in _CONTROL else 1
            elif token.isidentifier() and self._peek(1).isidentifier():
                self._declaration()
            elif token in ("(", "-") or token.isidentifier() or _NUMBER.match(token):
                self._expression()
            else:
                self._position += 1
                depth += (token == "{") - (token == "}")
                if depth == 0 and token in ("}", ";"):
                    self._variables = self._globals
                elif alias := _ALIAS.fullmatch(token):
                    self._alias(*alias.groups())
        self._restore_split_statements()
        return "".join(gap + token for gap, token in zip(self._gaps, self._edited, strict=True))

    def _restore_split_statements(self) -> None:
        """What a statement says is not known if a directive such as `#if` lies within it."""
        start = 0
        for end, token in enumerate(self._tokens):
            if token in (";", "{", "}") or (end == start and token.startswith("#")):
                if any(part.startswith("#") for part in self._tokens[start:end]):
                    self._edited[start:end] = self._tokens[start:end]
                start = end + 1

    def _peek(self, ahead: int = 0) -> str:
        position = self._position + ahead
        return self._tokens[position] if position < len(self._tokens) else ""

    def _accept(self, token: str) -> bool:
        found = self._peek() == token
        self._position += found
        return found

    def _alias(self, name: str, function: str | None, word: str | None) -> None:
        """A macro that stands for a type, a name, a number or a call."""
        if word in self._types:
            self._types[name] = self._types[word]
        else:
            value = self._word(word) if word else self._functions.get(function or "", _UNKNOWN)
            _declare(self._variables, name, value)

    def _declaration(self) -> None:
        is_const = "const" in self._tokens[max(self._position - 2, 0) : self._position]
        declared = self._types.get(self._peek(), _Type.UNKNOWN)
        if self._peek(2) == "(":
            _declare(self._functions, self._peek(1), _Value(declared))
            self._variables = dict(self._variables)
            self._position += 3
            return
        while True:
            name, value = self._peek(1), _Value(declared)
            self._position += 2
            self._frozen = True
            if self._accept("["):
                self._list("]")
                value = _Value(_Type.FLOAT_ARRAY) if declared is _Type.FLOAT else _UNKNOWN
            self._frozen = is_const or self._variables is self._globals
            if self._accept("="):
                self._expression()
                value = value._replace(constant=is_const)
            self._frozen = False
            _declare(self._variables, name, value)
            if self._peek() != "," or self._peek(2).isidentifier():  # or the next parameter
                return

    def _expression(self, lowest: int = _ASSIGNMENT) -> _Expression:
        left = self._operand()
        while (level := _PRECEDENCE.get(self._peek(), -1)) >= lowest:
            operator = self._position
            self._position += 1
            if self._tokens[operator] == "?":
                chosen = self._expression()
                self._accept(":")
                branches = _common([chosen, self._expression()])
                value = _Value(branches.type, branches.constant and left.value.constant)
            elif level == _ASSIGNMENT:
                self._assignment(left, operator, self._expression())
                value = _UNKNOWN
            else:
                value = self._binary(left, self._tokens[operator], self._expression(level + 1))
            left = _Expression(value, left.first, self._position - 1)
        return left

    def _binary(self, left: _Expression, operator: str, right: _Expression) -> _Value:
        value = _common([left, right])
        hidden = operator in _ARITHMETIC | _COMPARISONS and self._hide([left, right])
        if hidden and operator in _COMPARISONS and value.type is _Type.FLOAT:
            self._wrap("opaque_bool", left.first, right.last)
        return value if operator in _ARITHMETIC else value._replace(type=_Type.INTEGER)

    def _assignment(self, target: _Expression, operator: int, right: _Expression) -> None:
        """`x += y` is written out, unless naming `x` twice could repeat a side effect."""
        name, operation = self._tokens[target.first : operator], self._tokens[operator][:-1]
        if operation not in _ARITHMETIC or target.value.type is not _Type.FLOAT:
            return
        self._wrap("opaque_right" if right.value.type is _Type.FLOAT else "", *right[1:])
        if not {"(", "++", "--", "=", "+=", "-="} & set(name):
            self._edited[operator] = f"= opaque_left({''.join(name)}) {operation}"

    def _operand(self) -> _Expression:
        first, token = self._position, self._peek()
        if token in ("-", "+", "!", "~", "++", "--"):
            self._position += 1
            operand = self._expression(_UNARY)
            if token == "-":
                self._hide([operand])
            return operand._replace(first=first)
        if self._accept("("):
            inner = self._list(")")
            value = inner[0].value if len(inner) == 1 else _UNKNOWN
        elif token.isidentifier() or _NUMBER.match(token):
            self._position += 1
            value = self._call(token) if self._accept("(") else self._word(token)
        else:
            value = _UNKNOWN
        return _Expression(self._suffixes(value), first, self._position - 1)

    def _suffixes(self, value: _Value) -> _Value:
        while True:
            if self._accept("["):
                constant = _common(self._list("]")).constant and value.constant
                element = _Type.FLOAT if value.type is _Type.FLOAT_ARRAY else value.type
                value = _Value(element, constant)
            elif self._accept("."):
                self._position += self._peek().isidentifier()
            elif self._accept("("):  # a method, or an array's constructor
                self._list(")")
                value = _UNKNOWN
            elif not (self._accept("++") or self._accept("--")):
                return value

    def _word(self, token: str) -> _Value:
        if token.isidentifier():
            return self._variables.get(token, _UNKNOWN)
        return _Value(_Type.FLOAT if _FLOAT_LITERAL.match(token) else _Type.INTEGER, constant=True)

    def _call(self, name: str) -> _Value:
        arguments = self._list(")")
        value = _common(arguments)
        if name in self._functions:
            return self._functions[name]
        if name in _MATH or name in _TESTS or name in _CONVERSIONS:
            self._hide(arguments)
        if name in _MATH:
            return value
        return value._replace(type=self._types.get(name, _Type.UNKNOWN))

    def _list(self, closing: str) -> list[_Expression]:
        items = [self._expression()]
        while self._accept(","):
            items.append(self._expression())
        return items if self._accept(closing) else [items[0]._replace(value=_UNKNOWN)]

    def _hide(self, operands: list[_Expression]) -> bool:
        """Hide the floats among the operands of one operation, unless all of them are constant."""
        if self._frozen or all(operand.value != _Value(_Type.FLOAT) for operand in operands):
            return False
        for n, (value, first, last) in enumerate(operands):
            if value.type is _Type.FLOAT:
                self._wrap("opaque_right" if n else "opaque_left", first, last)
        return True

    def _wrap(self, function: str, first: int, last: int) -> None:
        self._edited[first] = f" {function}({self._edited[first]}"
        self._edited[last] += ")"


def _declare(names: dict[str, _Value], name: str, value: _Value) -> None:
    """Blocks are not told apart, so a name with two types has no known one."""
    earlier = names.get(name, value)
    same_type = earlier.type is value.type
    names[name] = _Value(value.type, earlier.constant and value.constant) if same_type else _UNKNOWN


def _common(operands: list[_Expression]) -> _Value:
    types = {operand.value.type for operand in operands}
    if not types <= {_Type.FLOAT, _Type.INTEGER}:
        return _UNKNOWN
    constant = all(operand.value.constant for operand in operands)
    return _Value(_Type.FLOAT if _Type.FLOAT in types else _Type.INTEGER, constant)
