#include "oracle/judge/matcher.h"

#include <functional>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

namespace unwindle::judge {

using namespace core;
using machine::Pointer;
using machine::Word;

Table<CalleeId, Lifetime> lifetimesOf(const Program& program) {
  Table<CalleeId, Lifetime> lifetimes;
  for (uint32_t index = 0; index < program.callees.size(); ++index)
    lifetimes.add(Lifetime::Untracked);
  llvm::DenseSet<uint32_t> destroyedShapes;
  for (ParameterKind kind : {ParameterKind::Ended, ParameterKind::Built})
    for (const Function& function : program.functions) {
      if (!function.stub || function.stub->signature.parameters.empty())
        continue;
      const Parameter& object = function.stub->signature.parameters[0];
      if (object.kind != kind || program.shapes[*object.shape].movable)
        continue;
      if (kind == ParameterKind::Ended)
        destroyedShapes.insert(indexOf(*object.shape));
      if (destroyedShapes.contains(indexOf(*object.shape)))
        lifetimes[function.stub->callee] =
            kind == ParameterKind::Ended ? Lifetime::Ends : Lifetime::Starts;
    }
  for (const Function& function : program.functions)
    if (function.stub && hasMicrosoftAbi(program.platform) &&
        llvm::is_contained(
            llvm::map_range(function.stub->signature.parameters, std::mem_fn(&Parameter::kind)),
            ParameterKind::Object))
      lifetimes[function.stub->callee] = Lifetime::Consumes;
  return lifetimes;
}

bool Matcher::accept(const machine::Event& event, const machine::Machine* machine) {
  overlap = false;
  wrongWord.reset();
  if (isDone())
    return false;
  if (event.kind == EventKind::PrintedAddress)
    return acceptPrintedAddress(event.words[0]);
  const Trace::Item& item = (*trace)[next];
  // A native run writes both streams to one file.
  uint32_t idMask = event.kind == EventKind::Output ? 0xff : ~uint32_t{0};
  if (item.kind != event.kind || ((item.id ^ event.id) & idMask) != 0 ||
      item.wordCount != event.words.size())
    return false;
  std::span<const uint64_t> observed = trace->wordsOf(item);
  for (size_t index = 0; index < observed.size(); ++index)
    if (!matches(event.words[index], observed[index]))
      return false;
  if (seesMemory && !event.memory.empty() && !acceptMemory(event, item))
    return false;
  Lifetime lifetime = event.kind == EventKind::Call && lifetimes ? (*lifetimes)[CalleeId{event.id}]
                                                                 : Lifetime::Untracked;
  if (lifetime == Lifetime::Consumes)
    for (const Word& word : event.words)
      llvm::erase_if(liveObjects, [&](const Binding& live) {
        return word.kind == Word::Kind::Address && live.object.base() == Pointer{word.value}.base();
      });
  else if (lifetime != Lifetime::Untracked && !KnownObject::isIn(observed[0]) &&
           !track(lifetime, {Pointer{event.words[0].value}, observed[0]}, machine))
    return false;
  ++next;
  return true;
}

bool Matcher::acceptMemory(const machine::Event& event, const Trace::Item& item) {
  std::span<const uint64_t> observed = trace->memoryOf(item);
  for (auto [index, word] : llvm::enumerate(event.memory)) {
    Pointer object{word.value};
    if (word.kind == Word::Kind::Ends) {
      llvm::erase_if(begun, [&](const Binding& other) { return other.object == object; });
    } else if (word.kind == Word::Kind::Begins) {
      Binding binding = *std::ranges::find(blocks, object, &Binding::object);
      overlap = lifetimes && std::ranges::count(begun, binding.address, &Binding::address) != 0;
      if (overlap)
        return false;
      begun.push_back(binding);
    } else if (index >= observed.size()) {
      // A runtime may end the program without a call of our terminate handler.
      return item.kind == EventKind::End;
    } else if (!matches(word, observed[index])) {
      wrongWord = index;
      return false;
    }
  }
  return true;
}

bool Matcher::matches(const Word& expected, uint64_t observed) {
  switch (expected.kind) {
  case Word::Kind::Number: return expected.value == observed;
  case Word::Kind::Anything: return true;
  case Word::Kind::SameSign: return observed != 0 && (observed ^ expected.value) >> 63 == 0;
  case Word::Kind::Between:
    return (expected.value & 0xffffffff) <= observed && observed <= expected.value >> 32;
  case Word::Kind::ZeroOr: return observed == 0 || observed == expected.value;
  default: break;
  }
  if (KnownObject::isIn(observed))
    return false;
  Pointer object{expected.value};
  Binding binding{object.base(), observed - object.offset()};
  Pointer block = binding.object.withoutGeneration();
  for (Binding& known : llvm::reverse(blocks)) {
    if (known.object == binding.object)
      return known.address == binding.address;
    if (known.object.withoutGeneration() == block) {
      known = binding;
      return observed != 0;
    }
  }
  blocks.push_back(binding);
  return observed != 0;
}

bool Matcher::track(Lifetime lifetime, Binding binding, const machine::Machine* machine) {
  llvm::erase_if(liveObjects, [&](const Binding& other) {
    if (other.address != binding.address)
      return false;
    overlap |= lifetime == Lifetime::Starts && other.object.base() != binding.object.base() &&
               (!machine || machine->isLive(other.object));
    return true;
  });
  if (lifetime == Lifetime::Starts)
    liveObjects.push_back(binding);
  return !overlap;
}

// Text may follow at once, so the digits end where an address of user space must. Windows prints
// 16 digits and no prefix.
bool Matcher::acceptPrintedAddress(const Word& expected) {
  std::string text;
  for (size_t index = next; text.size() < 16 && (*trace)[index].kind == EventKind::Output; ++index)
    text += static_cast<char>((*trace)[index].id);
  if (text.starts_with("0x"))
    text.resize(std::min<size_t>(text.size(), 14));
  llvm::StringRef rest = text;
  uint64_t address = 0;
  if ((!rest.consume_front("0x") && text.size() != 16) || rest.consumeInteger(16, address) ||
      !matches(expected, address))
    return false;
  next += text.size() - rest.size();
  return true;
}

uint64_t Matcher::fingerprint(const machine::Machine& machine) const {
  uint64_t hash = next;
  for (const Binding& binding : blocks)
    if (machine.isLive(binding.object))
      hash += mix(binding.object.withoutGeneration().bits, binding.address);
  return hash;
}

} // namespace unwindle::judge
