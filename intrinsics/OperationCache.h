// A memo for matchOperation, so that each instruction is described once. While
// one lives, matchOperation reads it on this thread. Only its owner adds
// entries, so code that others build and erase again never gets in.

#ifndef SVEFOLD_INTRINSICS_OPERATIONCACHE_H
#define SVEFOLD_INTRINSICS_OPERATIONCACHE_H

#include "intrinsics/Operation.h"
#include "llvm/ADT/DenseMap.h"
#include <utility>

namespace svefold {

class OperationCache {
public:
  OperationCache() : Outer(std::exchange(Current, this)) {}
  OperationCache(const OperationCache &) = delete;
  OperationCache &operator=(const OperationCache &) = delete;
  ~OperationCache() { Current = Outer; }

  void reserve(size_t Count) { Entries.reserve(Count); }
  void describe(llvm::Instruction &I);
  /// To be called before \p I is erased or one of its operands changes.
  void forget(const llvm::Instruction &I) { Entries.erase(&I); }

  static const std::optional<Operation> *lookup(const llvm::Instruction &I) {
    const OperationCache *Cache = Current;
    if (!Cache)
      return nullptr;
    auto Entry = Cache->Entries.find(&I);
    return Entry == Cache->Entries.end() ? nullptr : &Entry->second;
  }

private:
  static inline thread_local OperationCache *Current = nullptr;
  llvm::DenseMap<const llvm::Instruction *, std::optional<Operation>> Entries;
  OperationCache *Outer;
};

} // namespace svefold

#endif
