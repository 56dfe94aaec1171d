// An ordinary program that calls each function under test many times, and prints a hash of what it
// saw of each. It shares nothing with unwindle's runtime.

#include "interface.h"

#include <cstdio>
#include <cstdlib>
#include <new>
#include <random>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using Function = unsigned(unsigned*, unsigned*, unsigned);
extern Function* const functions[];

unsigned depth;
Mutex inner, outer;

namespace {

struct Block {
  void* start;
  size_t size;
  bool isArray;
  bool isFreed;
};

std::minstd_rand dice;
size_t seen;
unsigned first[2], second[2];
unsigned throwsIn;
bool failsAllocations;
Block blocks[1000];
unsigned blockCount;

void see(size_t number) { seen = (seen ^ number) * 1099511628211U; }

void seePointer(const void* pointer) {
  const void* known[] = {nullptr, first, first + 1, second, second + 1, &depth, &inner, &outer};
  for (const void* each : known)
    see(pointer == each ? 1 : 0);
}

void seeCall(unsigned callee, unsigned argument) {
  for (unsigned number : {callee, argument, first[0], first[1], second[0], second[1], depth})
    see(number);
}

void perhapsThrow() {
  if (--throwsIn != 0)
    return;
  throwsIn = 1 + (dice() % 16);
  if (dice() % 2 == 0)
    throw static_cast<int>(dice() % 100);
  throw 'c';
}

void* obtain(size_t size, bool isArray) {
  if (failsAllocations && dice() % 2 == 0)
    throw std::bad_alloc();
  return (blocks[blockCount++] = {std::calloc(1, size + 64), size, isArray, false}).start;
}

void release(void* start, size_t size, bool isArray) {
  for (unsigned index = 0; index < blockCount; ++index)
    if (Block& block = blocks[index]; block.start == start) {
      if (block.isFreed || block.isArray != isArray || (size != 0 && size != block.size))
        see(99);
      block.isFreed = true;
      return;
    }
  if (start)
    see(98);
}

void run(Function* function, unsigned round) {
  dice.seed((round * 7919) + 1);
  for (unsigned* place : {first, first + 1, second, second + 1, &depth})
    *place = dice() % 100;
  throwsIn = round % 24;
  failsAllocations = round % 7 == 6;
  blockCount = 0;
  try {
    see(function(first, round % 5 == 4 ? first : second, dice() % 4));
  } catch (int number) {
    see(1000 + number);
  } catch (...) {
    see(2000);
  }
  seeCall(0, 0);
  for (unsigned index = 0; index < blockCount; ++index)
    if (!blocks[index].isFreed)
      see(97);
}

} // namespace

void* operator new(size_t size) { return obtain(size, false); }
void* operator new[](size_t size) { return obtain(size, true); }
void operator delete(void* block) noexcept { release(block, 0, false); }
void operator delete(void* block, size_t size) noexcept { release(block, size, false); }
void operator delete[](void* block) noexcept { release(block, 0, true); }
void operator delete[](void* block, size_t size) noexcept { release(block, size, true); }

Traced::Traced(unsigned number) : value(dice() % 100) {
  seeCall(1, number);
  perhapsThrow();
}
Traced::Traced(const Traced& other) : value(dice() % 100) {
  seeCall(2, other.value);
  perhapsThrow();
}
Traced::~Traced() { seeCall(3, value); }
Span::~Span() {
  seeCall(4, length);
  seePointer(start);
}
Shared::Shared(unsigned number) : Root{7} { seeCall(5, number); }
Shared::~Shared() { seeCall(6, 0); }

void work(unsigned tag) {
  seeCall(7, tag);
  if (dice() % 4 == 0)
    first[0] = depth = dice() % 100;
  perhapsThrow();
}
bool ask(unsigned tag) { return next(~tag) % 2 == 0; }
unsigned next(unsigned tag) {
  seeCall(8, tag);
  perhapsThrow();
  return dice() % 100;
}
void note(unsigned tag, unsigned value) noexcept {
  seeCall(9, tag);
  see(value);
}
void fill(unsigned tag, unsigned* place) {
  seeCall(10, tag);
  seePointer(place);
  see(*place);
  perhapsThrow();
  *place = dice() % 100;
}
void keep(const unsigned* block) noexcept { seeCall(11, *block); }
void take(Traced object) { // NOLINT(performance-unnecessary-value-param): its copy is under test.
  seeCall(12, object.value);
  perhapsThrow();
}
void lock(Mutex* mutex) noexcept {
  seeCall(13, 0);
  seePointer(mutex);
}
void unlock(Mutex* mutex) noexcept {
  seeCall(14, 0);
  seePointer(mutex);
}

int main() {
  for (Function* const* function = functions; *function; ++function) {
    if (fork() == 0) {
      itimerval limit{{}, {0, 200000}};
      setitimer(ITIMER_PROF, &limit, nullptr);
      for (unsigned round = 0; round < 240; ++round)
        run(*function, round);
      dprintf(STDOUT_FILENO, "%zx ", seen);
      _exit(0);
    }
    int status = 0;
    wait(&status);
    dprintf(STDOUT_FILENO, "%d\n", status);
  }
}
