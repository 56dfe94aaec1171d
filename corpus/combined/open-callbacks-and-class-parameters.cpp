// source: none
// flags: -std=c++17
// basis: firm
// rule: parameter, unwinding, temporary: [expr.call] an entry leaves its by-value parameter to its caller, and destroys the copies that it makes for its own calls.
// trace: relay [send#1=throw] Buffer@1(@2) send(@1) throw ~Buffer@1() escapes
// shows-on: none

struct Buffer { Buffer(); Buffer(const Buffer&); ~Buffer(); int size; };
struct Point { int x, y; };
struct Listener { virtual void notify(Buffer, Point) = 0; };
void send(Buffer);
extern void (*hook)(Buffer);

int relay(Buffer b) { send(b); return b.size; }
void broadcast(Listener* listener, Point at) { if (listener) listener->notify(Buffer(), at); }
void indirect(void (*callback)(const Buffer&)) { Buffer b; if (callback) callback(b); }
void hooked() { if (hook) hook(Buffer()); }
