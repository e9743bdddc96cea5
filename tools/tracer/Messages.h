// What the tracer sends from inside QEMU: one message a packet, as 64-bit
// words.

#ifndef SVEFOLD_TOOLS_TRACER_MESSAGES_H
#define SVEFOLD_TOOLS_TRACER_MESSAGES_H

#include <cstddef>
#include <cstdint>

namespace svefold::tracer {

/// The first word of a message.
enum Kind : uint64_t {
  /// Then a block's key, its offset in its file, a word for each instruction,
  /// and the file's path.
  Translated,
  /// Then the keys of the blocks that one thread ran, in order.
  Ran
};

constexpr size_t MaxWords = 4096;

/// A key holds a block's address and length. It is the same in every process
/// that a program forks.
constexpr unsigned AddressBits = 52;
constexpr uint64_t keyOf(uint64_t Address, uint64_t Length) {
  return Address | Length << AddressBits;
}
constexpr uint64_t addressOf(uint64_t Key) {
  return Key & ((uint64_t(1) << AddressBits) - 1);
}
constexpr uint64_t lengthOf(uint64_t Key) { return Key >> AddressBits; }

} // namespace svefold::tracer

#endif
