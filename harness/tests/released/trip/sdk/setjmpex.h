#pragma once
#include <setjmp.h>
