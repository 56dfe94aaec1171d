#pragma once
#include <stdlib.h>

#define _alloca __builtin_alloca
#define alloca __builtin_alloca
