// The promises of a function that its text bears out. The callees' own promises are taken as true.
#pragma once

namespace llvm {
class Argument;
class Attribute;
class CallInst;
class Function;
} // namespace llvm

namespace unwindle::proof {

bool isEvident(const llvm::Attribute& promise, const llvm::Function& function);
bool isEvident(const llvm::Attribute& promise, const llvm::Argument& parameter);
/// `tail` promises that the callee touches no slot of its caller.
bool isEvidentTailCall(const llvm::CallInst& call);

} // namespace unwindle::proof
