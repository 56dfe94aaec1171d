#pragma once
#include <unwindle_sdk.h>

__UNWINDLE_C void* memcpy(void*, const void*, size_t);
__UNWINDLE_C void* memmove(void*, const void*, size_t);
__UNWINDLE_C void* memset(void*, int, size_t);
__UNWINDLE_C int memcmp(const void*, const void*, size_t);
__UNWINDLE_C void* memchr(const void*, int, size_t);
__UNWINDLE_C size_t strlen(const char*);
__UNWINDLE_C size_t strnlen(const char*, size_t);
__UNWINDLE_C int strcmp(const char*, const char*);
__UNWINDLE_C int strncmp(const char*, const char*, size_t);
__UNWINDLE_C char* strcpy(char*, const char*);
__UNWINDLE_C char* strncpy(char*, const char*, size_t);
__UNWINDLE_C char* strcat(char*, const char*);
__UNWINDLE_C char* strncat(char*, const char*, size_t);
__UNWINDLE_C char* strchr(const char*, int);
__UNWINDLE_C char* strrchr(const char*, int);
__UNWINDLE_C char* strstr(const char*, const char*);
