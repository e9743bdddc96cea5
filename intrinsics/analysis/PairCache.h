// A memo for an analysis of two values. While one lives, the analysis uses it
// on this thread; without one, nothing is remembered.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_PAIRCACHE_H
#define SVEFOLD_INTRINSICS_ANALYSIS_PAIRCACHE_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/ValueHandle.h"
#include <utility>

namespace svefold {

template <class Answer> class PairCache {
public:
  PairCache() : Outer(std::exchange(Current, this)) {}
  PairCache(const PairCache &) = delete;
  PairCache &operator=(const PairCache &) = delete;
  ~PairCache() { Current = Outer; }

  void clear() { Entries.shrink_and_clear(); }

  static const Answer *lookup(llvm::Value *A, llvm::Value *B) {
    if (!Current)
      return nullptr;
    auto It = Current->Entries.find({A, B});
    bool Found =
        It != Current->Entries.end() && It->second.A == A && It->second.B == B;
    return Found ? &It->second.Known : nullptr;
  }
  static void remember(llvm::Value *A, llvm::Value *B, const Answer &Known) {
    if (Current)
      Current->Entries.insert_or_assign({A, B}, Entry{A, B, Known});
  }

private:
  struct Entry {
    /// A deleted value's address may be used again.
    llvm::WeakVH A, B;
    Answer Known;
  };
  static inline thread_local PairCache *Current = nullptr;
  llvm::SmallDenseMap<std::pair<llvm::Value *, llvm::Value *>, Entry, 16>
      Entries;
  PairCache *Outer;
};

} // namespace svefold

#endif
