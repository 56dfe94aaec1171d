// source: none
// flags: -std=c++17
// basis: firm
// rule: handler, exception-object, constructed-subobject: [except.handle] a constructor's handler may replace the exception, and the old one dies as that handler is left.
// expect: +db -db [bad port 80] ~Failure [wrapped] 1
// shows-on: none
#include <iostream>
#include <stdexcept>

struct Named {
  const char* name;
  Named(const char* n) : name(n) { std::cout << '+' << name << ' '; }
  ~Named() { std::cout << '-' << name << ' '; }
};
struct Failure : std::runtime_error {
  unsigned port;
  Failure(unsigned p) : std::runtime_error("bad port"), port(p) {}
  ~Failure() override { std::cout << "~Failure "; }
};
struct Server {
  Named db{"db"};
  Server() try { throw Failure(80); } catch (const Failure& e) {
    std::cout << "[" << e.what() << " " << e.port << "] ";
    throw std::logic_error("wrapped");
  }
};
int main() {
  try { Server s; }
  catch (const std::runtime_error&) { std::cout << "wrong"; }
  catch (const std::exception& e) {
    std::cout << "[" << e.what() << "] " << (dynamic_cast<const std::logic_error*>(&e) != nullptr) << std::endl;
  }
}
