#include "tools/svefold/measure/Sampler.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace svefold {

/// In instructions. The warm-up is longer than any core's reorder buffer.
static constexpr size_t WindowLength = 3000, WarmUpLength = 700;
/// A block is due when its runs have grown by about this part,
static constexpr uint64_t GrowthDivisor = 12;
/// and by this part of the whole program, which bounds the work on flat ones.
static constexpr uint64_t ShareDivisor = 2000;

void Sampler::define(Block B) {
  // The loader's work depends on the environment, and on no compiler.
  States.push_back({sys::path::filename(B.File).starts_with("ld-linux")});
  MeasuredBlock &Added = Blocks.emplace_back(MeasuredBlock{std::move(B)});
  for (uint32_t Word : Added.Words)
    if (Core::Instruction Known = Model.decode(Word))
      Added.Modelled.push_back(Known);
}

void Sampler::ran(ArrayRef<unsigned> Numbers) {
  for (unsigned Number : Numbers) {
    if (States[Number].Ignored)
      continue;
    MeasuredBlock &B = Blocks[Number];
    Instructions += B.Words.size();
    if (++B.Runs >= States[Number].Due && Left <= 0)
      open();
    Window.push_back(Number);
    if (Left <= 0)
      Skipped = true;
    else if ((Left -= B.Words.size()) <= 0)
      close();
  }
  if (Left <= 0 && Window.size() > WarmUpLength)
    Window.erase(Window.begin(), Window.end() - WarmUpLength);
  Progress(Instructions);
}

void Sampler::open() {
  auto First = Window.end();
  for (size_t Length = 0; First != Window.begin() && Length < WarmUpLength;)
    Length += Blocks[*--First].Words.size();
  Window.erase(Window.begin(), First);
  WarmUp = Window.size();
  Left = WindowLength;
}

void Sampler::close() {
  std::vector<Core::Instruction> Sequence;
  for (unsigned Number : Window)
    append_range(Sequence, Blocks[Number].Modelled);
  std::vector<unsigned> Times = Model.replay(Sequence);
  auto TimeAfter = [&](size_t Count) { return Count ? Times[Count - 1] : 0; };

  struct Seen {
    unsigned Runs = 0, Cycles = 0;
  };
  MapVector<unsigned, Seen> Sums;
  size_t At = 0;
  for (auto [Index, Number] : enumerate(Window)) {
    size_t Start = std::exchange(At, At + Blocks[Number].Modelled.size());
    if (Index < WarmUp)
      continue;
    Seen &Sum = Sums[Number];
    ++Sum.Runs;
    Sum.Cycles += TimeAfter(At) - TimeAfter(Start);
  }
  for (auto [Number, Sum] : Sums) {
    MeasuredBlock &B = Blocks[Number];
    Sampling &State = States[Number];
    State.Mean = double(Sum.Cycles) / Sum.Runs;
    B.Cycles += State.Mean * (B.Runs - State.Settled);
    State.Settled = B.Runs;
    uint64_t Gap = std::max(B.Runs / GrowthDivisor,
                            Instructions / ShareDivisor / B.Words.size());
    // A fixed gap could keep step with the program's own loops.
    State.Due = B.Runs + 1 + Gap / 2 + Jitter() % (Gap + 1);
  }
}

std::vector<MeasuredBlock> Sampler::finish() {
  if (Left > 0)
    close();
  for (auto [B, State] : zip_equal(Blocks, States))
    B.Cycles += State.Mean * (B.Runs - State.Settled);
  return std::move(Blocks);
}

} // namespace svefold
