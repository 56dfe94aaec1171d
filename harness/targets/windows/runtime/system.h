#pragma once

// What the runtime needs of Windows, declared here since there is no SDK.

#include "harness/targets/runtime/state.h"

#include <windows.h>

namespace unwindle::runtime {

using Filter = long (*)(EXCEPTION_POINTERS*);

extern "C" {
HANDLE createFile(const char* name, DWORD access, DWORD sharing, void* security, DWORD disposition,
                  DWORD flags, HANDLE model) asm("CreateFileA");
BOOL readFile(HANDLE file, void* into, DWORD size, DWORD* done, void* position) asm("ReadFile");
BOOL writeFile(HANDLE file, const void* bytes, DWORD size, DWORD* done,
               void* position) asm("WriteFile");
HANDLE createMapping(HANDLE file, void* security, DWORD protection, DWORD high, DWORD low,
                     const char* name) asm("CreateFileMappingA");
void* mapView(HANDLE mapping, DWORD access, DWORD high, DWORD low,
              size_t size) asm("MapViewOfFile");
void* virtualAlloc(void* address, size_t size, DWORD kind, DWORD protection) asm("VirtualAlloc");
HANDLE createThread(void* security, size_t stack, DWORD (*start)(void*), void* argument,
                    DWORD flags, DWORD* id) asm("CreateThread");
DWORD suspendThread(HANDLE thread) asm("SuspendThread");
HANDLE openThread(DWORD access, BOOL inherits, DWORD id) asm("OpenThread");
DWORD currentThreadId() asm("GetCurrentThreadId");
DWORD waitFor(HANDLE object, DWORD milliseconds) asm("WaitForSingleObject");
BOOL closeHandle(HANDLE object) asm("CloseHandle");
BOOL setEvent(HANDLE event) asm("SetEvent");
void sleepFor(DWORD milliseconds) asm("Sleep");
HANDLE currentProcess() asm("GetCurrentProcess");
BOOL processTimes(HANDLE process, uint64_t* created, uint64_t* ended, uint64_t* kernel,
                  uint64_t* user) asm("GetProcessTimes");
BOOL terminateProcess(HANDLE process, unsigned status) asm("TerminateProcess");
void* addVectoredHandler(DWORD isFirst, Filter handler) asm("AddVectoredExceptionHandler");
Filter setUnhandledFilter(Filter filter) asm("SetUnhandledExceptionFilter");
long createEvent(HANDLE* event, DWORD access, const void* attributes, int kind,
                 bool isSet) asm("NtCreateEvent");

int setMode(int descriptor, int mode) asm("_setmode");
int duplicate(int from, int to) asm("_dup2");
void* setSignal(int number, void (*handler)(int)) asm("signal");

// trampolines.S
/// Calls `function`, and returns when it does or when `unwindleAbandon` is given the context.
void unwindleCallAbandonable(void (*function)(), void** context);
/// Unwinds nothing.
[[noreturn]] void unwindleAbandon(void* context);
}

// worker.cpp
/// Runs before the case's own constructors.
void setUp();
void* freshMemory(size_t size);
[[noreturn]] void runPaths();
/// Tells that the case has raised a code that the processor raises too.
void noteRaised(uint32_t code);
bool isTrap(const EXCEPTION_RECORD& record);

// image.cpp
void saveData();
void restoreData();
void resetArena();

// library.cpp
[[noreturn]] void exitPath(int status);

// Each C++ ABI has this. It runs before a path is abandoned, while its stack is still there.
void leaveHandlers();

} // namespace unwindle::runtime
