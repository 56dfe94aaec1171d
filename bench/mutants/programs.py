"""Random functions over interface.h, whose cleanups store, free and unlock."""

import random
from pathlib import Path

INTERFACE = (Path(__file__).parent / "interface.h").read_text().replace("#pragma once", "")

# Each function has its own, so that a change to one of them touches no other function.
GUARDS = """
struct Restore {
  unsigned& place; unsigned old;
  Restore(unsigned& p, unsigned n) : place(p), old(p) { p = n; }
  ~Restore() { place = old; }
};
struct Lock { Mutex* held; Lock(Mutex& m) : held(&m) { lock(held); } ~Lock() { unlock(held); } };
struct Box { unsigned* p; Box(unsigned n) : p(new unsigned(n)) { keep(p); } ~Box() { delete p; } };
struct Row {
  unsigned* p;
  Row(unsigned n) : p(new unsigned[1]{n}) { keep(p); }
  ~Row() { delete[] p; }
};
"""
PLACES = ["*p", "p[1]", "*q", "q[1]", "depth", "x"]
STATEMENTS = [
    "work({tag});",
    "work({tag});",
    "note({tag}, {value});",
    "fill({tag}, &{place});",
    "{place} = {value};",
    "x += next({tag});",
    "Restore v{tag}({place}, {value});",
    "Lock v{tag}({test} ? inner : outer);",
    "Box v{tag}({value});",
    "Row v{tag}({value});",
    "Traced v{tag}({value});",
    "Shared v{tag}({value});",
    "Span v{tag}{{q + 1, {value}}};",
    "take({test} ? Traced({tag}) : Traced({value}));",
    "delete new Traced({value});",
    "if ({test}) return {value};",
]
BLOCKS = [
    "{{ {0} }}",
    "if ({test}) {{ {0} }} else {{ {1} }}",
    "for (unsigned i = 0; i < 2; ++i) {{ {0} }}",
    "try {{ {0} work({tag}); }} catch (int e) {{ x += e; {1} }}",
    "try {{ {0} work({tag}); }} catch (...) {{ {1} throw; }}",
]


def statements(dice: random.Random, count: int, depth: int) -> str:
    lines = []
    for _ in range(count):
        tag = dice.randrange(1, 10**6)
        nests = depth > 0 and dice.random() < 0.35
        parts = [statements(dice, dice.randint(1, 2), depth - 1) for _ in range(2 * nests)]
        lines.append(
            dice.choice(BLOCKS if nests else STATEMENTS).format(
                *parts,
                tag=tag,
                place=dice.choice(PLACES),
                value=f"{dice.choice(PLACES)} {dice.choice('+-^')} {dice.choice(['n', '3', 'x'])}",
                test=dice.choice([f"ask({tag})", "n > 1", "n != 0"]),
            )
        )
    return "\n".join(lines)


def program(dice: random.Random, functions: int) -> str:
    return INTERFACE + "".join(
        f"namespace own{index}_ {{{GUARDS}"
        f'extern "C" unsigned own{index}_f(unsigned* p, unsigned* q, unsigned n) {{\n'
        f"if (!p || !q) return 0;\nunsigned x = n;\n{statements(dice, 5, 2)}\nreturn x;\n}}\n}}\n"
        for index in range(functions)
    )
