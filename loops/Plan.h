// A description of one loop, from which it can be costed and split.

#ifndef SVEFOLD_LOOPS_PLAN_H
#define SVEFOLD_LOOPS_PLAN_H

#include "loops/Accumulator.h"
#include "loops/Limit.h"
#include "loops/Reloads.h"
#include "loops/Transforms.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Support/Error.h"

namespace svefold {

/// A header phi that grows by Step in each full iteration.
struct Induction {
  llvm::PHINode *Phi;
  const llvm::SCEV *Step;
};

/// Addresses that move together, and so need only one register.
struct Stream {
  const llvm::SCEV *Start, *Step;
  /// Every full iteration reads or writes it.
  bool AlwaysAccessed = false;
};

struct Address {
  unsigned StreamIndex;
  Quantity Offset;
};

/// Says what the loop does in its full iterations: the first ones, as many as
/// Bounds allows. Planning changes no IR.
struct Plan {
  llvm::Loop *L;
  VScaleRange VScale;
  LimitSet Bounds;
  /// Those that come from the latch's test alone.
  LimitSet ExitBounds;

  /// What the plan takes a step to be; the guard has to test it.
  std::optional<Guess> Guessed;
  /// Predicates whose first lane it takes as active; likewise.
  llvm::SmallVector<llvm::Value *, 1> TrustedMasks;
  /// What it takes as constant, since Bounds keeps the stores away.
  Reloads Reloaded;
  /// Some exit depends on the data, and so stays in every copy.
  bool HasOpenExit = false;
  /// From a profile or from branch weights.
  std::optional<unsigned> ExpectedTrips;
  /// The source has done the split itself, and this is its tail.
  bool IsRemainder = false;
  /// Predicates that are all-true, with their active lanes in 128 bits.
  llvm::MapVector<llvm::Instruction *, unsigned> FullPredicates;
  /// Branches and selects whose condition is known.
  llvm::MapVector<llvm::Instruction *, bool> Decided;
  /// The known terms of an open exit's condition.
  llvm::MapVector<llvm::Use *, bool> DecidedTerms;
  llvm::SmallVector<Induction> Inductions;
  llvm::SmallVector<Stream> Streams;
  llvm::MapVector<llvm::Use *, Address> Addresses;
  llvm::SmallVector<Accumulator, 1> Accumulators;
  /// The instructions that still have work to do, in program order, each with
  /// those of them whose results it uses.
  llvm::MapVector<llvm::Instruction *,
                  llvm::SmallVector<llvm::Instruction *, 2>>
      Work;

  /// Whether \p Predicate has every one of its lanes active.
  bool isFull(llvm::Value *Predicate) const;
  /// Whether an iteration moves on by whole vectors, and not by a scalar or a
  /// row.
  bool stepsByVectors() const;
  /// At how many places in a stream an iteration has an access.
  unsigned offsetsIn(unsigned StreamIndex) const;
  /// How far the full iterations take the primary limit's counter, if at every
  /// vector length that is one constant and a whole number of \p Copies.
  std::optional<uint64_t> exactSpan(unsigned Copies) const;
  /// Whether the loop is also known to end there.
  bool needsNoTail(unsigned Copies) const;
  void print(llvm::raw_ostream &OS) const;
};

/// One way to compile a loop.
struct Candidate {
  /// All-true copies of the body; none stands for the loop as written.
  unsigned Copies = 0;
  /// Independent parts of each accumulator.
  unsigned Parts = 1;
  /// After the unrolled body come blocks of half as many copies, a quarter and
  /// so on, each run at most once. This many of them.
  unsigned Blocks = 0;
  /// Counts that are too short for the body go to the blocks too.
  bool SkipsBody = false;

  /// The copies in the smallest block.
  unsigned leastCopies() const { return Copies >> Blocks; }
  /// Shorter counts go straight to the tail.
  unsigned threshold() const { return SkipsBody ? leastCopies() : Copies; }
  bool operator<(const Candidate &Other) const {
    return std::tie(Copies, Parts, Blocks) <
           std::tie(Other.Copies, Other.Parts, Other.Blocks);
  }
};

/// Loops that do are left as written: their time goes in the matrix unit.
bool callsSME(llvm::Instruction &I);

/// \p L must be in simplified and LCSSA form. The error says why it cannot be
/// split.
llvm::Expected<Plan> makePlan(llvm::Loop &L, llvm::LoopInfo &LI,
                              llvm::DominatorTree &DT,
                              llvm::ScalarEvolution &SE,
                              Transforms Allowed = {},
                              const Reloads &Reloaded = {});

} // namespace svefold

#endif
