// An svbool_t has a bit for each byte, and the host's masks one for each lane.
// Converting between them is slow, so the shuffle that picks the lanes' bits
// moves up through logic and phis until it meets its inverse.

#include "lowering/native/Steps.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace svefold::native {

/// How many instructions one shuffle may move through.
static constexpr unsigned MaxCone = 32;

namespace {
class Narrower {
public:
  explicit Narrower(ShuffleVectorInst &Pick)
      : Mask(Pick.getShuffleMask()), Ty(Pick.getType()),
        B(Pick.getContext(), InstSimplifyFolder(Pick.getDataLayout())) {}

  /// Whether the shuffle would cancel at enough of the sources of \p V.
  bool pays(Value *V);
  Value *narrow(Value *V);

private:
  static bool isLaneWise(const Instruction &I) {
    return I.isBitwiseLogicOp() || isa<PHINode, SelectInst, FreezeInst>(I);
  }

  SmallVector<int, 64> Mask;
  Type *Ty;
  IRBuilder<InstSimplifyFolder> B;
  DenseMap<Value *, Value *> Narrowed;
};
} // namespace

bool Narrower::pays(Value *V) {
  SmallSetVector<Value *, 16> Cone;
  Cone.insert(V);
  unsigned Cancelled = 0, Left = 0;
  for (unsigned Next = 0; Next < Cone.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Cone[Next]);
    if (Cone.size() > MaxCone || (I && I->isTerminator()))
      return false;
    if (I && isLaneWise(*I)) {
      for (Value *Operand : I->operands())
        if (Operand->getType()->isVectorTy())
          Cone.insert(Operand);
    } else if (isa<ShuffleVectorInst>(Cone[Next]) &&
               I->getOperand(0)->getType() == Ty) {
      ++Cancelled;
    } else {
      Left += !isa<Constant>(Cone[Next]);
    }
  }
  return Cone.size() > 1 && (Cancelled ? Left <= Cancelled : !Left);
}

Value *Narrower::narrow(Value *V) {
  if (!V->getType()->isVectorTy())
    return V;
  if (Value *Known = Narrowed.lookup(V))
    return Known;
  if (isa<Constant>(V))
    return B.CreateShuffleVector(V, Mask);
  auto *I = dyn_cast<Instruction>(V);
  if (auto *Phi = dyn_cast<PHINode>(V)) {
    PHINode *New = PHINode::Create(Ty, 2, "", Phi->getIterator());
    Narrowed[V] = New;
    for (auto [From, Block] : zip(Phi->incoming_values(), Phi->blocks()))
      New->addIncoming(narrow(From), Block);
    return New;
  }
  if (I && isLaneWise(*I)) {
    Instruction *New = I->clone();
    New->mutateType(Ty);
    New->insertBefore(I->getIterator());
    Narrowed[V] = New;
    for (Use &Operand : New->operands())
      Operand = narrow(Operand);
    return New;
  }
  if (I)
    B.SetInsertPoint(*I->getInsertionPointAfterDef());
  else
    B.SetInsertPointPastAllocas(cast<Argument>(V)->getParent());
  return Narrowed[V] = B.CreateShuffleVector(V, Mask);
}

static bool picksLaneBits(const ShuffleVectorInst &Pick) {
  if (!Pick.getType()->isIntOrIntVectorTy(1))
    return false;
  ArrayRef<int> Mask = Pick.getShuffleMask();
  size_t Stride =
      cast<FixedVectorType>(Pick.getOperand(0)->getType())->getNumElements() /
      Mask.size();
  return Stride > 1 && all_of(enumerate(Mask), [&](auto Lane) {
           return size_t(Lane.value()) == Lane.index() * Stride;
         });
}

bool narrowPredicates(Function &F) {
  SmallVector<ShuffleVectorInst *> Picks;
  for (Instruction &I : instructions(F))
    if (auto *Pick = dyn_cast<ShuffleVectorInst>(&I);
        Pick && picksLaneBits(*Pick))
      Picks.push_back(Pick);

  SmallDenseMap<Type *, std::unique_ptr<Narrower>> ForType;
  SmallVector<WeakTrackingVH> Dead;
  for (ShuffleVectorInst *Pick : Picks) {
    std::unique_ptr<Narrower> &Lanes = ForType[FunctionType::get(
        Pick->getType(), Pick->getOperand(0)->getType(), false)];
    if (!Lanes)
      Lanes = std::make_unique<Narrower>(*Pick);
    if (!Lanes->pays(Pick->getOperand(0)))
      continue;
    Pick->replaceAllUsesWith(Lanes->narrow(Pick->getOperand(0)));
    Dead.emplace_back(Pick);
  }
  bool Changed = !Dead.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
  return Changed;
}

bool copyPredicateArguments(Function &F) {
  bool Changed = false;
  for (Argument &Arg : F.args()) {
    if (!Arg.getType()->isVectorTy() || !Arg.getType()->isIntOrIntVectorTy(1))
      continue;
    for (Use &U : make_early_inc_range(Arg.uses()))
      if (auto *Store = dyn_cast<StoreInst>(U.getUser())) {
        U = IRBuilder<>(Store).CreateFreeze(&Arg);
        Changed = true;
      }
  }
  return Changed;
}

} // namespace svefold::native
