// source: none
// flags: -std=c++17
// basis: firm
// rule: constructed-subobject, delegated-object, destroyed-subobject: [except.ctor] a constructor or destructor that throws destroys the bases and members that are alive.
// trace: Widget::Widget [Part#2=throw] Base@1() Part@2(1) Part@3(2) throw ~Part@2() ~Base@1() escapes
// trace: Widget::Widget [work#2=throw] Base@1() Part@2(1) Part@3(2) work() work() throw work() ~Part@3() ~Part@2() ~Base@1() escapes
// trace: Widget::~Widget [work#1=throw] work() throw ~Part@1() ~Part@2() ~Base@3() escapes
// shows-on: none

struct Base { Base(); virtual ~Base() noexcept(false); };
struct Part { Part(int); ~Part(); };
void work();
struct Widget : Base {
  Part first, second;
  Widget(int n) : first(n), second(2) { work(); }
  Widget();
  ~Widget() noexcept(false);
};

Widget::Widget() : Widget(1) { work(); }
Widget::~Widget() noexcept(false) { work(); }
