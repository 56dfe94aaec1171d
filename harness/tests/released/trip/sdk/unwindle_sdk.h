#pragma once

// These headers stand in for the small part of Microsoft's SDK that cases include, and for a
// library on WebAssembly. The functions are in harness/runtime, and their models in oracle/library.

#include <stddef.h>

#ifdef __cplusplus
#define __UNWINDLE_C extern "C"
#else
#define __UNWINDLE_C extern
#endif
