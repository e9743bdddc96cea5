// Follows a program under QEMU, one block of instructions at a time.

#ifndef SVEFOLD_TOOLS_SVEFOLD_MEASURE_TRACE_H
#define SVEFOLD_TOOLS_SVEFOLD_MEASURE_TRACE_H

#include "tools/svefold/program/Machine.h"

namespace svefold {

/// Instructions that always run together. Blocks may overlap.
struct Block {
  uint64_t Address;
  /// The file that it was loaded from, if any, and where in it.
  std::string File;
  uint64_t Offset;
  std::vector<uint32_t> Words;
};

struct TraceObserver {
  virtual ~TraceObserver() = default;
  /// Blocks are numbered from 0 in the order of these calls.
  virtual void define(Block B) = 0;
  /// Some blocks that one thread ran in a row.
  virtual void ran(llvm::ArrayRef<unsigned> Blocks) = 0;
};

llvm::Expected<Ending> trace(Machine Host, Process Guest, VectorLength Length,
                             TraceObserver &Observer);

} // namespace svefold

#endif
