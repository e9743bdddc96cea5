// One view of loads and stores, whether plain, masked, structured or indexed.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_ACCESS_H
#define SVEFOLD_INTRINSICS_ANALYSIS_ACCESS_H

#include "intrinsics/analysis/Linear.h"

namespace svefold {

struct Access {
  enum ShapeKind : uint8_t {
    Scalar,     ///< Of a fixed size.
    Contiguous, ///< One vector, or the interleaved parts of a structure.
    Quadword,   ///< 128 bits, repeated.
    Indexed,    ///< A gather or a scatter.
  } Shape;
  llvm::Instruction *Inst;
  /// The type of one part as it lies in memory, before any extension.
  llvm::Type *Ty;
  /// Null if Offsets holds whole addresses.
  llvm::Value *Pointer;
  /// Null for all lanes.
  llvm::Value *Mask = nullptr;
  unsigned Parts = 1;
  /// Each part that a store writes; empty for a load.
  llvm::SmallVector<llvm::Value *, 4> Stored = {};
  /// What a load gives in its inactive lanes.
  llvm::Value *Inactive = nullptr;
  bool NonTemporal = false;

  // An indexed lane lies at Pointer + Displacement + Scale * its offset.
  llvm::Value *Offsets = nullptr, *Displacement = nullptr;
  uint64_t Scale = 1;
  bool SignedOffsets = false;

  bool isStore() const { return !Stored.empty(); }
  /// The bytes of one element.
  int64_t size() const;
  /// How far past Pointer each active lane's first part lies.
  Linear offset(const Target &T) const;
  Linear address(const Target &T) const;
  void print(llvm::raw_ostream &OS) const;

  /// Emits a contiguous load or store that keeps this one's metadata.
  llvm::Value *load(llvm::IRBuilderBase &B, llvm::Type *Loaded,
                    llvm::Value *From, llvm::Value *Active = nullptr) const;
  llvm::Value *store(llvm::IRBuilderBase &B,
                     llvm::ArrayRef<llvm::Value *> Values, llvm::Value *To,
                     llvm::Value *Active = nullptr) const;
  llvm::Value *loadQuadword(llvm::IRBuilderBase &B, llvm::Value *From) const;
  llvm::Value *loadStructure(llvm::IRBuilderBase &B, unsigned NumParts,
                             llvm::Value *From) const;
  /// Emits this gather or scatter anew, in the form that its fields now ask
  /// for.
  llvm::Value *reindexed(llvm::IRBuilderBase &B) const;
  /// Gives \p New, which stands for this access, its alias metadata.
  llvm::Value *annotate(llvm::Instruction *New) const;
  /// Leaves \p New, which does this access's work as well as its own, the
  /// metadata that is true of both.
  llvm::Value *alsoCoveredBy(llvm::Value *New) const;
};

/// Volatile, atomic and first-faulting accesses never match.
std::optional<Access> matchAccess(llvm::Value *V);

} // namespace svefold

#endif
