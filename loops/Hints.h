// The loop metadata that splitting reads and writes.

#ifndef SVEFOLD_LOOPS_HINTS_H
#define SVEFOLD_LOOPS_HINTS_H

#include "llvm/Analysis/LoopInfo.h"

namespace svefold {

/// What the source asked for.
struct Hints {
  explicit Hints(const llvm::Loop &L);

  /// Why the loop must not be split, or nothing.
  llvm::StringRef Veto;
  /// `llvm.loop.svefold.split.enable` is true.
  bool SplitForced = false;
  /// Splitting or unrolling was asked for, whatever it costs.
  bool Forced = false;
  unsigned MinCopies = 1, MaxCopies = 8;
  /// The number of accumulators asked for, or 0.
  unsigned Parts = 0;
};

enum class SplitPart { Body, Tail };

/// The metadata of one part of a loop that had \p Original, which may be null.
llvm::MDNode *followupLoopID(llvm::LLVMContext &Context, llvm::MDNode *Original,
                             SplitPart Part);
/// Whether the loop with \p LoopID, which may be null, asks to be split.
bool asksForSplit(llvm::MDNode *LoopID);
/// Removes that request, so that a link does not repeat the warning about it.
void dropSplitRequest(llvm::Loop &L);
/// Notes that \p L is one of \p Versions that stand for a single source loop.
void markAsCase(llvm::Loop &L, unsigned Versions);
bool isCase(const llvm::Loop &L);
bool isSplitPart(const llvm::Loop &L);
bool isSplitPart(const llvm::Loop &L, SplitPart Part);
/// Whether LLVM's vectoriser made \p L.
bool isAutoVectorised(const llvm::Loop &L);

} // namespace svefold

#endif
