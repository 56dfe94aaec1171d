import pathlib
import pickle

import pytest

import unwindle
from unwindle import Case, Path


def test_traces_cover_every_way_out(plain: Case) -> None:
    traces = plain.traces("g")
    assert [(trace.path, trace.events) for trace in traces] == [
        ("seed=0", ("f()", "~S()", "returns")),
        ("f#1=throw", ("f()", "throw", "~S()", "escapes")),
    ]
    assert repr(traces) == "<Traces g: 2 paths, exhausted>"
    assert str(traces[1]) == "f() throw ~S() escapes    [f#1=throw]"
    assert pickle.loads(pickle.dumps((plain, traces))) == (plain, plain.traces())


def test_a_closed_case_has_output() -> None:
    case = Case('extern "C" int printf(const char*, ...); int main() { printf("%d", 6 * 7); }')
    assert case.traces().output == "42"


@pytest.mark.parametrize("handler", ["", "void h() { try { f(); } catch (int) {} }"])
def test_a_path_can_throw_a_type_that_no_handler_names(handler: str) -> None:
    case = Case("struct S { ~S(); }; void f(); void g() { S s; f(); f(); f(); }" + handler)
    trace = case.trace("g", Path().throws("f", "int", call=2))
    assert trace.events[:4] == ("f()", "f()", "throw(int)", "~S()")
    assert trace.events[4].startswith("escapes(int")


def test_a_path_decides_arguments_and_results() -> None:
    case = Case("int pick(); void use(int); void g(int n) { use(n + pick()); use(pick()); }")
    path = Path().argument("n", 4).returns("pick", 1).returns("pick", -9, call=2)
    assert case.trace(path=path).events == ("pick()=1", "use(5)", "pick()=-9", "use(-9)", "returns")
    assert case.trace(path=str(path)) == case.trace(path=path)
    with pytest.raises(unwindle.InputError, match="already decided call 2 of pick"):
        path.throws("pick", call=2)


def test_assert_order_needs_each_event_in_turn() -> None:
    trace = unwindle.Trace("g", "seed=0", ("A@1(1)", "A@2(2)", "pick()=3", "~A@2()", "~A@1()"))
    trace.assert_order("A(1)", "A(*)", "pick()", "~A()", "~A()")
    trace.assert_order("pick()=3", "~A@2()", "~A@1()")
    for wrong in (["~A@1()", "~A@2()"], ["A(2)", "A(1)"], ["pick()=4"], ["~A()"] * 3, ["A"]):
        with pytest.raises(AssertionError, match="g has no"):
            trace.assert_order(*wrong)


def test_what_the_oracle_cannot_settle_is_never_an_empty_list() -> None:
    case = Case('void g() { asm volatile("int3"); }')
    with pytest.raises(unwindle.NotSettledError, match=r"case\.cpp:1:\d+: g: unsupported"):
        case.traces()
    assert "not modelled" in case.traces(partial=True).reason
    with pytest.raises(unwindle.NotSettledError):
        Case("int g(int n) { return 1 / n; }").trace(path=Path().argument("n", 0))


def test_flags_leave_the_lines_where_they_were() -> None:
    case = Case("consteval int one() { return 1; }\nint g() { return one(); }", flags="-std=c++20")
    assert case.trace().events == ("returns(1)",)
    with pytest.raises(unwindle.InputError, match="may not set the flag '-fplugin"):
        Case("void g() {}", flags=["-fplugin=x.so"]).traces()


def test_a_file_reads_as_people_save_it(plain: Case, tmp_path: pathlib.Path) -> None:
    file = tmp_path / "my café.cpp"
    body = b"// caf\xe9\r\n" + plain.text.encode()
    file.write_bytes(b"\xef\xbb\xbf" + body)
    case = pickle.loads(pickle.dumps(Case.from_file(file)))
    assert case.traces() == plain.traces()
    case.save("copy.cpp")
    assert pathlib.Path("copy.cpp").read_bytes() == body


def test_the_core_form_is_a_case_too(plain: Case) -> None:
    assert Case(plain.core(), "plain.core").traces() == plain.traces()


def test_bad_input_is_an_exception(plain: Case) -> None:
    two = Case("void a() {} void b() {}")
    assert two.entries == ["a", "b"]
    for action, message in [
        (Case("void g() { nonsense }").traces, "case.cpp:1:12: .*nonsense"),
        (two.traces, "name one of the entries: a, b"),
        (lambda: plain.traces("h"), "there is no entry 'h'"),
        (lambda: plain.traces(paths=0), "paths must be a whole number"),
        (lambda: plain.trace(path=Path().throws("nobody")), "the names are"),
        (lambda: Case.from_file("absent.cpp"), "absent.cpp: No such file"),
        (lambda: Case("void g() {}\0"), "NUL"),
        (lambda: Case(" " * (17 << 20)), "at most 16 MiB"),
        (lambda: Case("", flags="-O2\nint x;"), "one line"),
    ]:
        with pytest.raises(unwindle.InputError, match=message):
            action()


def test_a_notebook_gets_tables_in_which_text_stays_text() -> None:
    case = Case('void say(const char*); void g() { say("<script>"); }')
    traces = case.traces()
    assert traces._repr_html_().count("<tr>") == len(traces) + 1
    for shown in (case, traces, traces[0]):
        assert "&lt;script&gt;" in shown._repr_html_()
        assert "<script>" not in shown._repr_html_()
