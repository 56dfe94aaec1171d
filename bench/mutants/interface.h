// All that the functions under test declare, and that driver.cpp defines.
#pragma once

struct Mutex {
  unsigned owner;
};

struct Traced {
  explicit Traced(unsigned number);
  Traced(const Traced& other);
  ~Traced();
  unsigned value;
};

struct Span {
  unsigned* start;
  unsigned length;
  ~Span();
};

struct Root {
  unsigned root;
};

struct Shared : virtual Root {
  explicit Shared(unsigned number);
  ~Shared();
};

extern unsigned depth;
extern Mutex inner, outer;

void work(unsigned tag);
bool ask(unsigned tag);
unsigned next(unsigned tag);
void note(unsigned tag, unsigned value) noexcept;
void fill(unsigned tag, unsigned* place);
void keep(const unsigned* block) noexcept;
void take(Traced object);
void lock(Mutex* mutex) noexcept;
void unlock(Mutex* mutex) noexcept;
