// source: none
// flags: -std=c++17
// basis: firm
// rule: extended-temporary, aggregate-element, unwinding: [stmt.ranged], [dcl.init.list] a range and a backing array last until the loop or the call is left, on every path.
// trace: listed [Item#3=throw] Item@1(1) Item@2(2) Item@3(3) throw ~Item@2() ~Item@1() escapes
// trace: listed [take#1=throw] Item@1(1) Item@2(2) Item@3(3) take(@1) throw ~Item@3() ~Item@2() ~Item@1() escapes
// shows-on: none

#include <initializer_list>
struct Item { Item(int); ~Item(); };
struct Cursor { ~Cursor(); bool operator!=(const Cursor&) const; void operator++(); Item operator*() const; };
struct Range { ~Range(); Cursor begin() const; Cursor end() const; };
Range items();
bool take(const Item&);

void listed() { for (const Item& item : {Item(1), Item(2), Item(3)}) if (take(item)) break; }
void produced() { for (Item item : items()) if (take(item)) return; }
