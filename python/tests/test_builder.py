import random
from collections.abc import Callable

import pytest

import unwindle
from unwindle import Builder, Path


def test_blocks_become_cpp() -> None:
    b = Builder()
    with b.function("g", "n", returns="int"):
        with b.try_(), b.loop("n") as counter:
            b.object("A", counter)
            with b.if_(b.decision("pick")):
                b.goto("out")
            with b.else_():
                b.call("f", b.temporary("T"))
        with b.catch("int"):
            b.throw()
        b.label("out")
        b.return_(3)
    case = b.case()
    assert case.text == (
        "struct A { A(int); ~A(); };\n"
        "int pick() noexcept;\n"
        "struct T { T(); ~T(); };\n"
        "void f(int);\n"
        "int g(int n) {\n"
        "  try {\n"
        "    for (int i1 = 0; i1 < (n); ++i1) {\n"
        "      A v2(i1);\n"
        "      if (pick()) {\n"
        "        goto out;\n"
        "      }\n"
        "      else {\n"
        "        f((T(), 0));\n"
        "      }\n"
        "    }\n"
        "  }\n"
        "  catch (int) {\n"
        "    throw;\n"
        "  }\n"
        "  out:;\n"
        "  return 3;\n"
        "}\n"
    )
    path = Path().argument("n", 2).returns("pick", 0).returns("pick", 0, call=2)
    trace = case.trace("g", path.throws("f", "int", call=2))
    trace.assert_order("A(0)", "f(0)", "~A()", "A(1)", "throw(int)", "~T()", "~A()", "escapes(*)")


def test_a_while_loop_runs_as_long_as_its_decision_says() -> None:
    b = Builder()
    with b.function("g"), b.while_(b.decision("more")):
        b.object("A")
    trace = b.case().trace(path="more#1=1,more#2=0")
    assert [event for event in trace.events if "A" in event] == ["A()", "~A()"]


def test_structured_exceptions() -> None:
    b = Builder(flags="--target=x86_64-pc-windows-msvc")
    with b.function("g"):
        with b.seh_try():
            with b.seh_try():
                b.call("f")
                b.leave()
            with b.finally_():
                b.call("tidy")
        with b.except_():
            b.call("handle")
    trace = b.case().trace(path=Path().raises("f"))
    assert trace.events == ("f()", "raise(0xe0000001)", "tidy()", "handle()", "returns")


def test_any_nesting_ends_each_object_once_and_newest_first() -> None:
    draw = random.Random(0)
    b = Builder()

    def fill(depth: int) -> None:
        for _ in range(draw.randint(1, 2)):
            b.object(f"G{draw.randrange(4)}")
            if depth and draw.random() < 0.3:
                with b.try_():
                    fill(depth - 1)
                with b.catch():
                    fill(depth - 1)
            elif depth:
                with draw.choice([b.scope, b.loop, lambda: b.if_(b.decision("pick"))])():
                    fill(depth - 1)

    for number in range(5):
        with b.function(f"f{number}"):
            fill(3)
    for number in range(5):
        for trace in b.case().traces(f"f{number}", paths=20):
            live: list[str] = []
            for event in trace.events:
                if event.startswith("G"):
                    live.append(event)
                elif event == "throw":
                    live.pop()
                elif event.startswith("~"):
                    assert event == "~" + live.pop(), trace
            assert not live, trace


def _try_alone(b: Builder) -> None:
    with b.try_():
        b.call("f")


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (_try_alone, "must be followed by catch"),
        (lambda b: b.catch().__enter__(), "'catch' must come straight after 'try'"),
        (lambda b: b.else_().__enter__(), "'else' must come straight after 'if'"),
        (lambda b: b.function("h").__enter__(), "inside another"),
        (lambda b: b.goto("a b"), "not a C.. name"),
        (lambda b: (b.call("f"), b.call("f", 1)), "cannot also be"),
        (lambda b: b.case(), "not finished"),
    ],
)
def test_misuse_is_refused_where_it_happens(
    misuse: Callable[[Builder], object], message: str
) -> None:
    b = Builder()
    with pytest.raises(unwindle.InputError, match=message), b.function("g"):
        misuse(b)
