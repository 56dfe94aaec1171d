#pragma once

// These headers stand in for the small part of Microsoft's SDK that cases include. The functions
// are in harness/runtime/windows, and their models in oracle/library.

#include <stddef.h>

#ifdef __cplusplus
#define __UNWINDLE_C extern "C"
#else
#define __UNWINDLE_C extern
#endif
