-- A campaign as format 1 stores it, cut down to one finding. Every later release must read it.
PRAGMA application_id = 1970173804;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE builds (position INTEGER PRIMARY KEY, id INTEGER NOT NULL, name TEXT NOT NULL,
  command TEXT NOT NULL, version TEXT NOT NULL, major INTEGER NOT NULL, fingerprint TEXT NOT NULL,
  prefix TEXT NOT NULL, first_seen TEXT NOT NULL, first_run INTEGER NOT NULL,
  last_run INTEGER NOT NULL);
INSERT INTO "builds" VALUES(1,-8123897727065954711,'g++-11','g++-11','11.3.0',11,'8803fd8085765d0e','gcc/linux/','2026-12-31T10:29:14Z',1,1);
INSERT INTO "builds" VALUES(2,986725255692662369,'g++-12','g++-12','12.2.0',12,'022f4610d891c8e5','gcc/linux/','2026-12-31T10:29:14Z',1,1);
INSERT INTO "builds" VALUES(3,-6601722622582193279,'clang++-22','clang++-22','Debian Clang 22.1.8 (1~deb12u1)',22,'a6c15d4f245faf49','clang/linux/','2026-12-31T10:29:14Z',1,1);
CREATE TABLE cases (position INTEGER PRIMARY KEY, id INTEGER NOT NULL UNIQUE, seed INTEGER NOT NULL,
  functions INTEGER NOT NULL, run INTEGER NOT NULL);
INSERT INTO "cases" VALUES(3,-673705305069273378,3,20,1);
CREATE TABLE checks (case_id INTEGER, build INTEGER, depth TEXT, results INTEGER NOT NULL,
  unsettled INTEGER NOT NULL, paths INTEGER NOT NULL,
  PRIMARY KEY (case_id, build, depth)) WITHOUT ROWID;
INSERT INTO "checks" VALUES(-673705305069273378,-8123897727065954711,'256',20,0,5120);
INSERT INTO "checks" VALUES(-673705305069273378,-6601722622582193279,'256',20,0,5120);
INSERT INTO "checks" VALUES(-673705305069273378,986725255692662369,'256',20,0,5120);
CREATE TABLE doubts (build INTEGER PRIMARY KEY, file TEXT NOT NULL, source TEXT NOT NULL,
  result TEXT NOT NULL);
CREATE TABLE replays (specimen INTEGER, build INTEGER,
  outcome TEXT NOT NULL CHECK (outcome IN ('fails', 'right', 'not-settled')),
  PRIMARY KEY (specimen, build)) WITHOUT ROWID;
INSERT INTO "replays" VALUES(-727318694680299396,-8123897727065954711,'fails');
INSERT INTO "replays" VALUES(-727318694680299396,986725255692662369,'fails');
CREATE TABLE runs (id INTEGER PRIMARY KEY, first_seed INTEGER NOT NULL, next_seed INTEGER NOT NULL,
  functions INTEGER NOT NULL DEFAULT 0, seconds REAL NOT NULL DEFAULT 0,
  finished INTEGER NOT NULL DEFAULT 0, known TEXT NOT NULL DEFAULT '');
INSERT INTO "runs" VALUES(1,1,5,80,799.311324099,1,'');
CREATE TABLE sightings (bucket INTEGER, case_id INTEGER, entry TEXT, build INTEGER,
  PRIMARY KEY (bucket, case_id, entry, build)) WITHOUT ROWID;
INSERT INTO "sightings" VALUES(814782810444587731,-673705305069273378,'f10',986725255692662369);
INSERT INTO "sightings" VALUES(814782810444587731,-673705305069273378,'f15',986725255692662369);
CREATE TABLE specimens (id INTEGER PRIMARY KEY, bucket INTEGER NOT NULL, case_id INTEGER NOT NULL,
  entry TEXT NOT NULL, build INTEGER NOT NULL, compiler TEXT NOT NULL, by_proof INTEGER NOT NULL,
  file TEXT NOT NULL, original TEXT NOT NULL, source TEXT NOT NULL, result TEXT NOT NULL,
  signature TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('waiting', 'reduced', 'flaky', 'outdated')),
  blame TEXT, reproducer TEXT);
INSERT INTO "specimens" VALUES(-727318694680299396,814782810444587731,-673705305069273378,'f15',986725255692662369,'g++-12',0,'case.cpp','struct A {
  A();
  ~A() noexcept(false);
};
A f() {
  A a;
  A b;
  return A();
}
','struct A {
  A();
  ~A() noexcept(false);
};
A f() {
  A a;
  A b;
  return A();
}
','{
  "column": 3,
  "compiler": "g++-12",
  "differences": [
    {
      "clause": "[except.ctor]",
      "column": 3,
      "decisions": [
        "A@1() returns",
        "A@2() returns",
        "A@3() returns",
        "~A@2() throws",
        "~A@1() returns",
        "~A@3() returns"
      ],
      "exit": "destructor-throws",
      "expected": [
        "A@1()",
        "A@2()",
        "A@3()",
        "~A@2()",
        "throw",
        "~A@3()",
        "~A@1()",
        "escapes"
      ],
      "line": 8,
      "note": "constructed here",
      "object": "result",
      "observed": [
        "A@1()",
        "A@2()",
        "A@3()",
        "~A@2()",
        "throw",
        "~A@1()",
        "~A@3()",
        "escapes"
      ],
      "path": "~A#1=throw",
      "replay": "unwindle check case.cpp -c g++-12 --entry f --path ''~A#1=throw''",
      "rule": "returned-object",
      "settled": true,
      "source_line": "  return A();",
      "summary": "the returned object is destroyed too late",
      "symptom": "out-of-order"
    }
  ],
  "entry": "f",
  "exhaustive": true,
  "family": "gcc",
  "file": "case.cpp",
  "line": 5,
  "paths": 12,
  "undefined_paths": 0,
  "unreached_lines": [],
  "verdict": "miscompiled",
  "wrong_paths": 3
}
','gcc/linux/returned-object/out-of-order/result/destructor-throws','reduced','{
  "evidence": "",
  "failing": [
    "g++-12",
    "g++-11"
  ],
  "lowest_level": "-O0",
  "not_settled": [],
  "pass": "",
  "right": [],
  "stage": ""
}
','{
  "command": "g++-12 -std=c++17",
  "expected": [
    "A::A",
    "#1\\n",
    "A::A",
    "#2\\n",
    "A::A",
    "#3\\n",
    "A::~A",
    "#2\\n",
    "A::~A",
    "#3\\n",
    "A::~A",
    "#1\\n",
    "caught\\n",
    "exit(0)"
  ],
  "flags": "-std=c++17",
  "observed": [
    "A::A",
    "#1\\n",
    "A::A",
    "#2\\n",
    "A::A",
    "#3\\n",
    "A::~A",
    "#2\\n",
    "A::~A",
    "#1\\n",
    "A::~A",
    "#3\\n",
    "caught\\n",
    "exit(0)"
  ],
  "output": "A::A #1\nA::A #2\nA::A #3\nA::~A #2\nA::~A #3\nA::~A #1\ncaught\n",
  "program": "extern \"C\" int printf(const char *, ...);\nstruct Unexpected {};\nstatic int objects;\nstruct A {\n  A();\n  ~A() noexcept(false);\n  int serial = ++objects;\n};\nA f() {\n  A a;\n  A b;\n  return A();\n}\nA::A() { printf(\"A::A #%d\\n\", serial); }\nA::~A() noexcept(false) {\n  printf(\"A::~A #%d\\n\", serial);\n  static int calls;\n  ++calls;\n  if (calls == 1)\n    throw Unexpected();\n}\nint main() {\n  try {\n    f();\n  } catch (...) {\n    printf(\"caught\\n\");\n  }\n}\n",
  "standalone": true,
  "version": "12.2.0"
}
');
CREATE VIEW ranked AS SELECT *,
    row_number() OVER (PARTITION BY signature ORDER BY state <> 'reduced', state <> 'outdated',
                       length(source), id) AS rank,
    row_number() OVER (PARTITION BY signature, compiler ORDER BY state <> 'reduced',
                       state = 'waiting', length(source), id) AS rank_for_compiler
  FROM specimens;
COMMIT;
