// What the drivers share: a hash of a function's results.
#include <stdint.h>

struct Hash {
  uint64_t state = 0;

  // Any NaN equals any NaN; integers have no `infinity`. `active` holds a flag
  // for each byte, or is null for all lanes.
  void add(const void *lanes, int size, int laneBytes, uint64_t infinity,
           const uint8_t *active = nullptr);
  void print(const char *name) const;
};

constexpr uint64_t infinityOf(int bytes) {
  return bytes == 2 ? 0x7c00 : bytes == 4 ? 0x7f800000 : 0x7ff0000000000000;
}

// Each driver defines it.
void digestAll();
