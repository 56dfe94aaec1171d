// source: none
// flags: -std=c++17
// basis: firm
// rule: constructed-subobject, aggregate-element: [class.copy.ctor], [except.ctor] a defaulted copy constructor that throws inside a member array destroys the copied elements, then earlier members and the virtual base.
// expect: +1 +2 +3 +4 +5 +6 +101 +102 +103 +104 +105 -105 -104 -103 -102 -101 -6 -5 -4 -3 -2 -1 c106
// shows-on: none
extern "C" int printf(const char*, ...);
int fuse = 0;  // the construction that brings this to zero throws its id
struct F {     // traced object; a copy gets id + 100
  int id;
  F(int i) : id(i) { if (--fuse == 0) throw id; printf("+%d ", id); }
  F(const F& o) : F(o.id + 100) {}
  ~F() { printf("-%d ", id); }
};

struct Root { F f{1}; };
struct Grid : virtual Root { F name{2}; F cells[2][2]{{3, 4}, {5, 6}}; };
void run() { Grid grid; fuse = 6; throw Grid(grid); }

int main() {
  try { run(); } catch (int k) { printf("c%d ", k); }
  printf("\n");
}
