// The program's memory: its static data, which is restored before each path, and its heap.

#include "harness/targets/windows/runtime/system.h"

extern "C" char imageBase[] asm("__ImageBase");

namespace unwindle::runtime {

namespace {

// Offsets in the headers of a PE file.
constexpr size_t headerPointerAt = 0x3c;
constexpr size_t sectionCountAt = 6;
constexpr size_t optionalSizeAt = 20;
constexpr size_t optionalHeaderAt = 24;
constexpr size_t imageSizeAt = 80;

struct Section {
  char name[8];
  uint32_t size;
  uint32_t address;
  uint32_t others[6];
};

constexpr size_t arenaSize = size_t{1} << 29;

template <class Field> Field headerField(size_t offset) {
  const char* header = imageBase + *reinterpret_cast<uint32_t*>(imageBase + headerPointerAt);
  return *reinterpret_cast<const Field*>(header + offset);
}

Rows<Section> sections() {
  size_t offset = *reinterpret_cast<uint32_t*>(imageBase + headerPointerAt) + optionalHeaderAt +
                  headerField<uint16_t>(optionalSizeAt);
  return {reinterpret_cast<const Section*>(imageBase + offset),
          headerField<uint16_t>(sectionCountAt)};
}

bool holdsData(const Section& section) {
  auto isNamed = [&](const char* name) {
    return strncmp(section.name, name, sizeof section.name) == 0;
  };
  return isNamed(".data") || isNamed(".bss");
}

char* savedImage;
// Its first word is the number of bytes in use.
char* arena;

size_t& arenaUsed() { return *reinterpret_cast<size_t*>(arena); }

} // namespace

bool isInImage(const void* address) {
  return address >= imageBase && address < imageBase + headerField<uint32_t>(imageSizeAt);
}

void saveData() {
  savedImage = static_cast<char*>(freshMemory(headerField<uint32_t>(imageSizeAt)));
  for (const Section& section : sections())
    if (holdsData(section))
      memcpy(savedImage + section.address, imageBase + section.address, section.size);
}

void restoreData() {
  for (const Section& section : sections())
    if (holdsData(section))
      memcpy(imageBase + section.address, savedImage + section.address, section.size);
}

void resetArena() {
  if (!arena)
    arena = static_cast<char*>(freshMemory(arenaSize));
  arenaUsed() = sizeof(size_t);
}

// A path of an open case takes its blocks from an arena, so that what it does to them ends with it.
void* obtainBlock(size_t size, size_t alignment) {
  if (alignment <= 16 && (!state || currentEntry().isMain))
    return malloc(size);
  size_t start = (arenaUsed() + alignment - 1) & ~(alignment - 1);
  if (size > arenaSize - start)
    return nullptr;
  arenaUsed() = start + size;
  return arena + start;
}

void freeBlock(void* block) {
  if (!arena || block < arena || block >= arena + arenaSize)
    free(block);
}

} // namespace unwindle::runtime
