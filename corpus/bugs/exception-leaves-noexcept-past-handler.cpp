// source: none
// basis: firm
// rule: handler: [except.spec] an exception that no handler of a noexcept function takes calls terminate.
// trace: f [Name#1=throw] Name(0) throw terminate
// shows-on: g++-12 -O0, g++-16 -O0 => "f"
// fails-as: gcc/linux/handler/wrong-course/exception/any
// signature: gcc/*/handler/wrong-course/exception/any*+try
struct Name { Name(int); };
struct Label { Label(Name); };

void f() noexcept {
  try {
    Label(Name(0));
  } catch (int) {
  }
}
