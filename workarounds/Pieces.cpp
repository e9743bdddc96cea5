#include "workarounds/Pieces.h"
#include "intrinsics/Target.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace svefold {

Value *inScalablePieces(IRBuilderBase &B, ArrayRef<Value *> Operands,
                        unsigned PerGranule, PieceEmitter Emit) {
  ElementCount Whole =
      cast<VectorType>(Operands[0]->getType())->getElementCount();
  unsigned Count = Whole.getKnownMinValue(), Fits = PerGranule;
  if (Whole.isFixed())
    Fits *= Target(*B.GetInsertBlock()->getParent()).VScales.front();
  unsigned Step = std::min<unsigned>(Fits, PowerOf2Ceil(Count));
  auto TypeOf = [&](Value *Like, unsigned Lanes, bool Scalable) {
    return VectorType::get(Like->getType()->getScalarType(), Lanes, Scalable);
  };
  auto Cut = [&](Value *V, unsigned First) {
    unsigned Taken = std::min(Step, Count - First);
    Value *Piece =
        Whole.isFixed()
            ? B.CreateShuffleVector(
                  V, createSequentialMask(First, Taken, Step - Taken))
            : B.CreateExtractVector(TypeOf(V, Step, true), V, First);
    Type *Container = TypeOf(V, PerGranule, true);
    return static_cast<Value *>(B.CreateInsertVector(
        Container, PoisonValue::get(Container), Piece, uint64_t(0)));
  };

  SmallVector<Value *> Pieces;
  for (unsigned First = 0; First < Count; First += Step) {
    Value *Made =
        Emit(map_to_vector(Operands, [&](Value *V) { return Cut(V, First); }));
    Pieces.push_back(B.CreateExtractVector(
        TypeOf(Made, Step, Whole.isScalable()), Made, uint64_t(0)));
  }
  if (Whole.isFixed())
    return B.CreateShuffleVector(
        Pieces.size() == 1 ? Pieces[0] : concatenateVectors(B, Pieces),
        createSequentialMask(0, Count, 0));
  Value *Joined = PoisonValue::get(TypeOf(Pieces[0], Count, true));
  for (auto [Index, Piece] : enumerate(Pieces))
    Joined =
        B.CreateInsertVector(Joined->getType(), Joined, Piece, Index * Step);
  return Joined;
}

} // namespace svefold
