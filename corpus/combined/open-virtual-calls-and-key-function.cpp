// source: none
// flags: -std=c++17
// basis: firm
// rule: delete-storage, unwinding, temporary: [except.ctor] calls through a vtable that another file defines unwind like any other.
// trace: local [Square::area#1=throw] Shape@1() Text@2() Square::area(@1) throw ~Text@2() ~Shape@1() escapes
// trace: describe [Shape::area#1=throw] Shape::name(@1)@2 Shape::area(@1) throw ~Text@2() escapes
// trace: dispose [Text#1=throw] Text() throw escapes
// shows-on: none

struct Text { Text(); ~Text(); };
struct Shape {
  Shape();
  virtual ~Shape();
  virtual int area() const;
  virtual Text name() const;
};
struct Square : Shape { Text label; int area() const override; };
void show(const Text&, int);

int local() { Square s; const Shape& shape = s; return shape.area(); }
void describe(const Shape& shape) { Text name = shape.name(); show(name, shape.area()); }
void dispose(Shape* shape) { Text guard; delete shape; }
