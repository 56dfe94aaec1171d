// source: none
// flags: -std=c++17
// basis: unsettled
// rule: cleanup-attribute, statement-expression: GNU extension: a cleanup function runs with its variable's last value on every exit, also from a statement expression.
// trace: copy [acquire#1=3,acquire#2=-1] acquire()=3 acquire()=-1 close_handle(-1) close_handle(3) returns(1)
// trace: copy [acquire#1=3,acquire#2=throw] acquire()=3 acquire() throw close_handle(3) escapes
// shows-on: none

extern "C" int acquire();
extern "C" void close_handle(int) noexcept;
extern "C" void transfer(int, int);
static void release(int* handle) { close_handle(*handle); }
#define OWNED __attribute__((cleanup(release)))

int copy() {
  OWNED int from = acquire();
  transfer(from, ({ OWNED int to = acquire(); if (to < 0) return 1; to; }));
  return 0;
}
