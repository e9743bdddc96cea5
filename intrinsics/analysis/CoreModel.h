// What a mix of instructions costs on the core that a function is tuned for.
// Every figure is read from LLVM's scheduling model of that core.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_COREMODEL_H
#define SVEFOLD_INTRINSICS_ANALYSIS_COREMODEL_H

#include "llvm/ADT/EnumeratedArray.h"
#include "llvm/IR/Function.h"

namespace svefold {

/// Instructions that take the same pipes for about as long.
enum class Work : uint8_t {
  Scalar,
  Branch,
  Load,
  Store,
  LoadPair,
  StorePair,
  Gather,
  Scatter,
  Simple,
  Float,
  MultiplyAdd,
  InOrder,
  Compare,
  FloatCompare,
  Predicate,
  Count,
  Total,
  While,
  Last = While
};

/// How many instructions there are of each kind.
struct Mix : llvm::EnumeratedArray<double, Work> {
  Mix() : EnumeratedArray(0) {}
  /// Adds what \p I compiles to, \p Times over.
  void add(llvm::Instruction &I, double Times = 1);
};

/// The core to model for \p F: Neoverse V2, unless it names one.
llvm::StringRef tunedCPU(const llvm::Function &F);

class CoreModel {
public:
  static const CoreModel &of(const llvm::Function &F);

  bool isInOrder() const { return InOrder; }
  bool avoidsFloatBroadcastLoads() const { return AvoidsBroadcastLoads; }
  /// Until the next instruction of a chain of \p I's kind can start.
  double latency(llvm::Instruction &I) const;
  double latency(Work Kind) const { return Timings[Kind].Latency; }
  /// The cycles that it takes to issue \p Code.
  double issueCycles(const Mix &Code) const;
  /// Those, or the cycles for which it holds its busiest pipes if that is more.
  double cycles(const Mix &Code) const;

private:
  struct Timing {
    unsigned MicroOps = 0, Latency = 0;
    /// For each group of pipes, the share of a cycle that it takes of them.
    llvm::SmallVector<std::pair<unsigned, double>, 4> Pipes;
  };
  static std::optional<CoreModel> read(llvm::StringRef CPU);

  llvm::EnumeratedArray<Timing, Work> Timings;
  unsigned IssueWidth = 1, NumPipeGroups = 0;
  bool InOrder = false, AvoidsBroadcastLoads = false;
};

} // namespace svefold

#endif
