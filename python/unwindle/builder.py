"""Writes cases from Python's own blocks and loops."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TypeAlias

from unwindle.case import Case
from unwindle.errors import InputError

Block: TypeAlias = AbstractContextManager[None]
Expression: TypeAlias = int | str

_HANDLERS_OF = {"try": "catch", "__try": "except_ or finally_"}


def _name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", text):
        raise InputError(f"{text!r} is not a C++ name")
    return text


def _listed(arguments: Sequence[Expression]) -> str:
    return ", ".join(str(int(each) if isinstance(each, bool) else each) for each in arguments)


class Builder:
    """Builds one case. A class or function is declared when it is first used, and left undefined.

    Arguments are integers, or C++ expressions of type `int` as text.
    """

    def __init__(self, name: str = "case.cpp", *, flags: str | Sequence[str] = ()) -> None:
        self._name = name
        self._flags = flags
        self._preamble: list[str] = []
        self._declared: dict[str, str] = {}
        self._lines: list[str] = []
        self._depth = 0
        self._variables = 0
        # The keyword of the block that has just ended, if nothing has come since.
        self._previous = ""

    def case(self) -> Case:
        if self._depth:
            raise InputError("the case is not finished inside a with block")
        lines = [*self._preamble, *self._declared.values(), *self._lines]
        return Case("".join(f"{line}\n" for line in lines), self._name, flags=self._flags)

    def declare(self, text: str) -> None:
        """Any C++, for the top of the file."""
        self._preamble.append(text)

    def statement(self, text: str) -> None:
        """Any C++, here."""
        if not self._depth:
            raise InputError(f"'{text}' must be inside 'with builder.function(...)'")
        self._require_no_open_try()
        self._write(text)

    def object(self, type: str, *arguments: Expression, destructor_throws: bool = False) -> str:
        """Defines a variable of a class whose constructor and destructor are events. Names it."""
        self._declare_class(type, len(arguments), destructor_throws)
        variable = self._variable("v")
        self.statement(f"{type} {variable}{f'({_listed(arguments)})' if arguments else ''};")
        return variable

    def temporary(self, type: str, *arguments: Expression, destructor_throws: bool = False) -> str:
        """An argument that makes a temporary, and has the value 0."""
        self._declare_class(type, len(arguments), destructor_throws)
        return f"({type}({_listed(arguments)}), 0)"

    def call(self, function: str, *arguments: Expression, noexcept: bool = False) -> None:
        parameters = ", ".join(["int"] * len(arguments))
        self._declare(function, f"void {function}({parameters}){' noexcept' * noexcept};")
        self.statement(f"{function}({_listed(arguments)});")

    def decision(self, function: str) -> str:
        """An expression whose value the path decides, for a condition or an argument."""
        self._declare(function, f"int {function}() noexcept;")
        return f"{function}()"

    def throw(self, value: Expression | None = None) -> None:
        """With no value, it throws the exception that is being handled again."""
        self.statement("throw;" if value is None else f"throw {value};")

    def label(self, name: str) -> None:
        self.statement(f"{_name(name)}:;")

    def goto(self, label: str) -> None:
        self.statement(f"goto {_name(label)};")

    def break_(self) -> None:
        self.statement("break;")

    def continue_(self) -> None:
        self.statement("continue;")

    def return_(self, value: Expression | None = None) -> None:
        self.statement("return;" if value is None else f"return {value};")

    def leave(self) -> None:
        """`__leave`, inside `seh_try`."""
        self.statement("__leave;")

    @contextmanager
    def function(
        self, name: str, *parameters: str, returns: str = "void", noexcept: bool = False
    ) -> Iterator[None]:
        """An entry. Each parameter is the name of an `int`."""
        if self._depth:
            raise InputError(f"the function '{name}' is inside another")
        declared = ", ".join(f"int {_name(each)}" for each in parameters)
        self._variables = 0
        self._write(f"{returns} {_name(name)}({declared}){' noexcept' * noexcept} {{")
        with self._inside("function"):
            yield

    def scope(self) -> Block:
        return self._block("")

    def if_(self, condition: Expression) -> Block:
        return self._block("if", condition)

    def else_(self) -> Block:
        return self._block("else", after=("if",))

    def while_(self, condition: Expression) -> Block:
        return self._block("while", condition)

    @contextmanager
    def loop(self, times: Expression = 2) -> Iterator[str]:
        """A `for` loop. `as` gets the name of its counter."""
        counter = self._variable("i")
        with self._block("for", f"int {counter} = 0; {counter} < ({times}); ++{counter}"):
            yield counter

    def try_(self) -> Block:
        return self._block("try")

    def catch(self, declaration: str = "...") -> Block:
        """Such as `int`, or `const Error& error`."""
        return self._block("catch", declaration, after=("try", "catch"))

    def seh_try(self) -> Block:
        """`__try`, for the MSVC target."""
        return self._block("__try")

    def except_(self, filter: Expression = 1) -> Block:
        return self._block("__except", filter, after=("__try",))

    def finally_(self) -> Block:
        return self._block("__finally", after=("__try",))

    @contextmanager
    def _block(
        self, keyword: str, head: Expression | None = None, after: Sequence[str] = ()
    ) -> Iterator[None]:
        if after and self._previous not in after:
            raise InputError(f"'{keyword}' must come straight after '{after[0]}'")
        if after:
            self._previous = ""
        self.statement(f"{keyword}{'' if head is None else f' ({head})'} {{".lstrip())
        with self._inside(keyword):
            yield

    @contextmanager
    def _inside(self, keyword: str) -> Iterator[None]:
        self._depth += 1
        yield
        self._require_no_open_try()
        self._depth -= 1
        self._write("}")
        self._previous = keyword

    def _require_no_open_try(self) -> None:
        if handlers := _HANDLERS_OF.get(self._previous):
            raise InputError(f"a '{self._previous}' block must be followed by {handlers}")

    def _write(self, line: str) -> None:
        self._lines.append("  " * self._depth + line)
        self._previous = ""

    def _variable(self, prefix: str) -> str:
        self._variables += 1
        return f"{prefix}{self._variables}"

    def _declare_class(self, name: str, arguments: int, destructor_throws: bool) -> None:
        constructor = f"{name}({', '.join(['int'] * arguments)});"
        destructor = f"~{name}(){' noexcept(false)' * destructor_throws};"
        self._declare(name, f"struct {name} {{ {constructor} {destructor} }};")

    def _declare(self, name: str, declaration: str) -> None:
        """Overloads would give a path two callees of one name."""
        earlier = self._declared.setdefault(_name(name), declaration)
        if earlier != declaration:
            raise InputError(f"'{name}' was '{earlier}', and cannot also be '{declaration}'")
