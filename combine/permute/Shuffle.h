// Operations that only move bytes. A predicate counts as a vector with a byte
// for each bit of svbool_t, and zeros between its lanes.

#ifndef SVEFOLD_COMBINE_PERMUTE_SHUFFLE_H
#define SVEFOLD_COMBINE_PERMUTE_SHUFFLE_H

#include "intrinsics/Table.h"
#include "llvm/IR/IRBuilder.h"
#include <array>
#include <optional>

namespace svefold {

/// Where one byte of a result comes from.
struct Pick {
  enum : int8_t { Zero = -1, Unknown = -2 };
  /// One of the shuffle's inputs, or one of the above.
  int8_t Input = Zero;
  uint16_t Byte = 0;
  /// It is filled with that byte's sign bit.
  bool Sign = false;
};

struct Shuffle {
  MoveKind Kind;
  /// The bytes in each lane that moves.
  unsigned Size;
  llvm::SmallVector<llvm::Value *, 2> Inputs;
  /// As in the row, but the bytes of a Slide and the number of a Quadword.
  uint64_t Amount = 0;
  bool Signed = false;
  llvm::Value *Control = nullptr;
  /// For the kinds that keep a part of each lane, what they make of one.
  std::array<Pick, 8> Within = {};

  /// One byte of a shuffle without a control, on vectors of \p Length bytes.
  Pick pick(unsigned Byte, unsigned Length) const;
  /// The first \p Count bytes; nothing if the control is unknown.
  std::optional<llvm::SmallVector<Pick, 32>> picks(unsigned Count,
                                                   unsigned VScale) const;
  /// Emits a shuffle of a kind up to Mirror, as a value of type \p Ty.
  llvm::Value *build(llvm::IRBuilderBase &B, llvm::Type *Ty) const;
};

std::optional<Shuffle> matchShuffle(llvm::Value *V);
/// A quick test of whether \p V may take bytes from one lane to another.
bool isPermute(const llvm::Value *V);

/// The bytes from one lane of \p Ty to the next.
unsigned laneBytes(const llvm::Type *Ty);
/// \p V without the casts that keep its bytes.
llvm::Value *sourceOfBytes(llvm::Value *V);
/// Whether \p Input, and each cast on the way to it, dies with its one user.
bool diesWithUser(llvm::Value *Input);
/// The bytes of \p V as type \p Ty, by a bitcast or through svbool_t.
llvm::Value *castBytes(llvm::IRBuilderBase &B, llvm::Value *V, llvm::Type *Ty);

} // namespace svefold

#endif
