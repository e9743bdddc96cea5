// Says what each lane of an expression computes, by running the table's
// meanings on words. Permutes, casts and element sizes vanish on the way.

#ifndef SVEFOLD_COMBINE_IDIOMS_LIFT_H
#define SVEFOLD_COMBINE_IDIOMS_LIFT_H

#include "combine/idioms/Expression.h"
#include "combine/idioms/Words.h"

namespace svefold {

/// Whether \p R makes a vector of vectors and immediates, by a short meaning
/// with no reduction and no memory access.
bool isLiftable(const Row &R);

class Lifter {
public:
  /// Leaf N of \p E becomes input vector N of \p W.
  Lifter(const Expression &E, Words &W, unsigned VScale);

  Word lane(unsigned Node, unsigned Index) { return at(Places[Node], Index); }
  /// The \p Bits bits from lane \p First on, as one word.
  Word lanes(unsigned Node, unsigned First, unsigned Bits);
  /// Whether some lane could not be expressed, which makes all meaningless.
  bool failed() const { return Failed; }

private:
  /// A node of the expression, or of the meaning of one of its rows.
  struct Part {
    const Expression::Node *Is;
    std::array<unsigned, 3> Args;
    /// Where its lanes start in Lifted.
    unsigned Start;
  };
  unsigned add(const Expression &From, llvm::ArrayRef<unsigned> Operands,
               llvm::SmallVectorImpl<unsigned> &Numbers);
  unsigned count(const Part &P) const;
  Word at(unsigned Number, unsigned Index);
  Word compute(const Part &P, unsigned Index);
  Word leafLane(const Expression::Node &Leaf, unsigned Index);
  Word acrossLanes(const Part &P, unsigned Index);
  Word reinterpreted(const Part &P, unsigned Index);
  Word entryOf(unsigned Table, Word Index);
  Word picked(unsigned Table, Word Index);
  Word fail(const Part &P);

  const Expression &E;
  Words &W;
  unsigned VScale;
  llvm::SmallVector<Part, 48> Parts;
  /// The part that each node of the expression is.
  llvm::SmallVector<unsigned, 16> Places;
  llvm::SmallVector<Word, 0> Lifted;
  bool Failed = false;
};

/// One lane of a lane-wise primitive that takes \p From and gives \p To.
Word liftInteger(Words &W, Prim Op, Format To, llvm::ArrayRef<Word> Args);
Word liftFloat(Words &W, Prim Op, Format From, Format To,
               llvm::ArrayRef<Word> Args);

} // namespace svefold

#endif
