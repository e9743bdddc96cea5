// Counts every run of every block, and models the cycles of enough of them.
//
// The start of a program is replayed whole. After that, a block that has run
// often enough since it was last replayed opens a short window of the trace,
// and the window's mean for each block stands for its runs since then.

#ifndef SVEFOLD_TOOLS_SVEFOLD_MEASURE_SAMPLER_H
#define SVEFOLD_TOOLS_SVEFOLD_MEASURE_SAMPLER_H

#include "tools/svefold/measure/Core.h"
#include "tools/svefold/measure/Trace.h"
#include <random>

namespace svefold {

struct MeasuredBlock : Block {
  uint64_t Runs = 0;
  /// For all its runs.
  double Cycles = 0;
  /// Its instructions that the model has.
  std::vector<Core::Instruction> Modelled;
};

// Keeps it apart, for the linker, from the Sampler of the prover.
inline namespace command {
class Sampler : public TraceObserver {
public:
  /// \p Progress is told the number of instructions so far, again and again.
  Sampler(Core &Model, std::function<void(uint64_t)> Progress)
      : Model(Model), Progress(std::move(Progress)) {}

  void define(Block B) override;
  void ran(llvm::ArrayRef<unsigned> Numbers) override;
  /// Call it once, at the end. The dynamic loader's blocks have no runs.
  std::vector<MeasuredBlock> finish();
  bool skippedAny() const { return Skipped; }

private:
  struct Sampling {
    bool Ignored;
    /// The number of runs at which the block opens a window.
    uint64_t Due = 1;
    /// The runs whose cycles have been added, and the last window's mean.
    uint64_t Settled = 0;
    double Mean = 0;
  };
  void open();
  void close();

  Core &Model;
  std::function<void(uint64_t)> Progress;
  std::vector<MeasuredBlock> Blocks;
  std::vector<Sampling> States;
  uint64_t Instructions = 0;
  bool Skipped = false;

  /// The last blocks that ran; the first WarmUp only fill the core.
  std::vector<unsigned> Window;
  size_t WarmUp = 0;
  /// The instructions until the window closes; not positive while it is closed.
  int64_t Left = 500'000;
  /// Unseeded, so that figures repeat.
  std::minstd_rand Jitter;
};
} // namespace command

} // namespace svefold

#endif
