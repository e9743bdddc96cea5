// Vector lengths on an AArch64 Linux host. Free of LLVM, so that a test can
// build it for that host.

#ifndef SVEFOLD_TOOLS_SVEFOLD_PROGRAM_HOST_H
#define SVEFOLD_TOOLS_SVEFOLD_PROGRAM_HOST_H

#include <sys/prctl.h>

namespace svefold {

/// Vector lengths in bits, outside and inside streaming mode.
struct VectorLength {
  unsigned Bits, StreamingBits;
};

/// Gives \p Length to this thread and to the programs that it starts. False if
/// the processor lacks SVE or that length; other architectures' kernels refuse.
inline bool setHostLength(VectorLength Length, bool Streaming) {
  // The kernel answers with the nearest length that the processor has.
  auto Set = [](int Option, unsigned Bits) {
    int Got = prctl(Option, Bits / 8UL | PR_SVE_VL_INHERIT, 0UL, 0UL, 0UL);
    return Got >= 0 && unsigned(Got & PR_SVE_VL_LEN_MASK) == Bits / 8;
  };
  return Set(PR_SVE_SET_VL, Length.Bits) &&
         (!Streaming || Set(PR_SME_SET_VL, Length.StreamingBits));
}

} // namespace svefold

#endif
