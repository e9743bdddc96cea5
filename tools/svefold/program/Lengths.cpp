#include "tools/svefold/program/Lengths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace svefold {

static constexpr unsigned AllLengths[] = {128, 256, 512, 1024, 2048};

static StringRef coreAfter(StringRef Option, ArrayRef<std::string> Flags) {
  for (StringRef Flag : reverse(Flags))
    if (Flag.consume_front(Option) && !Flag.starts_with("generic") &&
        !Flag.starts_with("native"))
      return Flag.split('+').first;
  return "";
}

std::string modelledCore(ArrayRef<std::string> Flags) {
  for (StringRef Option : {"-mtune=", "-mcpu="})
    if (StringRef Core = coreAfter(Option, Flags); !Core.empty())
      return Core.lower();
  return "neoverse-v2";
}

unsigned bitsOfCore(StringRef Core) {
  if (Core.equals_insensitive("a64fx"))
    return 512;
  return is_contained({"neoverse-v1", "fujitsu-monaka"}, Core.lower()) ? 256
                                                                       : 128;
}

/// The shortest and the longest length that \p Flags allow: \p Option with N
/// allows one, and with N+ that one or more.
static std::pair<unsigned, unsigned> allowedLengths(ArrayRef<std::string> Flags,
                                                    StringRef Option) {
  for (StringRef Flag : reverse(Flags)) {
    if (!Flag.consume_front(Option))
      continue;
    if (unsigned Bits;
        !Flag.consumeInteger(10, Bits) && is_contained(AllLengths, Bits))
      return {Bits, Flag.empty() ? Bits : 2048};
    break;
  }
  return {128, 2048};
}

Expected<SmallVector<VectorLength>> chooseLengths(std::optional<StringRef> List,
                                                  ArrayRef<std::string> Flags,
                                                  StringRef Core) {
  auto [Least, Most] = allowedLengths(Flags, "-msve-vector-bits=");
  auto Streaming = allowedLengths(Flags, "-msve-streaming-vector-bits=");
  SmallVector<VectorLength> Lengths;
  auto Add = [&](unsigned Bits) {
    Lengths.push_back(
        {Bits, std::clamp(Bits, Streaming.first, Streaming.second)});
  };

  if (!List) {
    Add(std::clamp(bitsOfCore(Core.empty() ? coreAfter("-mcpu=", Flags) : Core),
                   Least, Most));
    return Lengths;
  }
  if (*List == "all") {
    for (unsigned Bits = Least; Bits <= Most; Bits *= 2)
      Add(Bits);
    return Lengths;
  }
  SmallVector<StringRef> Items;
  List->split(Items, ',');
  for (StringRef Item : Items) {
    unsigned Bits;
    if (Item.trim().getAsInteger(10, Bits) || !is_contained(AllLengths, Bits))
      return createStringError(
          "bad vector length '" + Item +
          "'; --vl takes 128, 256, 512, 1024, 2048 or all");
    if (Bits < Least || Bits > Most)
      return createStringError("vector length " + Item +
                               " contradicts -msve-vector-bits");
    Add(Bits);
  }
  return Lengths;
}

} // namespace svefold
