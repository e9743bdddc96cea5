// The accesses near one load or store, and what happens to memory between.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_NEIGHBOURS_H
#define SVEFOLD_INTRINSICS_ANALYSIS_NEIGHBOURS_H

#include "intrinsics/analysis/Access.h"
#include "intrinsics/analysis/Surroundings.h"
#include "llvm/Support/ModRef.h"

namespace svefold {

/// An access whose address is a known distance from that of the centre.
struct Neighbour : Access {
  /// The centre's address less this one's; it has no addends.
  Linear Distance;
};

class Neighbours {
public:
  /// A search gives up after this many instructions or accesses.
  static constexpr unsigned MaxInstructions = 64, MaxAccesses = 12;

  Neighbours(const Surroundings &At, const Access &Centre);

  /// The vector accesses that always run before the centre, nearest first.
  llvm::SmallVector<Neighbour, 2> earlier();
  /// The loads that always follow a load, or the stores that follow a store.
  llvm::SmallVector<Neighbour, 2> later();

  /// Whether nothing after \p From and before \p To has \p Effect on the memory
  /// of \p Watched. \p From must dominate \p To, or have it among its later().
  bool isUntouched(const Access &Watched, llvm::ModRefInfo Effect,
                   llvm::Instruction &From, llvm::Instruction &To) const;

  /// Which part of \p Other is the centre's first, if each of the centre's
  /// elements is that of the same lane of \p Other. Masks are not compared.
  std::optional<unsigned> partIn(const Neighbour &Other) const;
  /// Whether \p Other accesses every byte that the centre may.
  bool isCoveredBy(const Neighbour &Other) const;
  /// The centre's address.
  const Linear &address() const;

private:
  /// Adds \p I if it is a neighbour. False once the search must end.
  bool consider(llvm::Instruction &I, bool Ahead,
                llvm::SmallVectorImpl<Neighbour> &Found);

  const Surroundings &At;
  const Access &Centre;
  const llvm::Value *Object;
  mutable std::optional<Linear> Address;
  unsigned Instructions = 0, Accesses = 0;
};

} // namespace svefold

#endif
