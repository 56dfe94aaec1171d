// source: none
// flags: -std=c++17
// basis: firm
// rule: parameter, unwinding, returned-object: [expr.call] the caller destroys a parameter, and the callee its own variables and copies.
// trace: Table::put [Value::operator=#1=throw] Guard@1(@2) Value::operator=(@3,@4) throw ~Guard@1() escapes
// trace: Table::get [consume#1=throw] Value@1() Value@2(@1) consume(@2) throw ~Value@2() ~Value@1() escapes
// shows-on: none

struct Value { Value(); Value(const Value&); Value& operator=(const Value&); ~Value(); };
struct Guard { Guard(int*); ~Guard(); };
void consume(Value);
struct Table {
  int lock, count;
  Value slot;
  void put(Value v);
  Value get() const;
  static void forward(const Value* v);
};

void Table::put(Value v) { Guard guard(&lock); slot = v; count = 1; }
Value Table::get() const { Value scratch; consume(scratch); return slot; }
void Table::forward(const Value* v) { if (v) consume(*v); }
