#include "loops/Bases.h"
#include "intrinsics/Table.h"
#include "intrinsics/analysis/Access.h"
#include "loops/Quantity.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// Fewer offsets do as well with a base each and one index.
static constexpr unsigned MinOffsets = 3;
static constexpr unsigned MaxRuns = 16;

namespace {
/// Accesses at known distances from the first, in bytes times vscale.
struct Run {
  const SCEV *First;
  SmallVector<std::pair<Access, int64_t>> Members;
};
} // namespace

static std::optional<Access> matchVectorAccess(Instruction &I) {
  // To the other analyses, a predicate in memory is no access.
  if (isa<LoadInst, StoreInst>(I) &&
      getLoadStoreType(&I) == vectorOf(Type::getInt1Ty(I.getContext()), 16))
    return Access{Access::Contiguous, &I, getLoadStoreType(&I),
                  getLoadStorePointerOperand(&I)};
  std::optional<Access> Found = matchAccess(&I);
  if (!Found || Found->Shape != Access::Contiguous)
    return std::nullopt;
  return Found;
}

/// Whether `Offset * vscale` bytes fit in the immediate of \p A.
static bool reaches(const Access &A, int64_t Offset) {
  TypeSize Bits = A.Inst->getDataLayout().getTypeSizeInBits(A.Ty);
  int64_t Unit = Bits.getKnownMinValue() / 8 * A.Parts;
  // `ldr` and `str` move whole registers, vector or predicate.
  bool IsWhole =
      isa<LoadInst, StoreInst>(A.Inst) &&
      (Bits.getKnownMinValue() == 128 || A.Ty->isIntOrIntVectorTy(1));
  return Unit && Offset % Unit == 0 && isIntN(IsWhole ? 9 : 4, Offset / Unit);
}

static void readdress(const Access &A, Value *Base, int64_t Offset) {
  IRBuilder<> B(A.Inst);
  Value *Address = Base;
  if (Offset)
    Address = B.CreatePtrAdd(
        Base, B.CreateMul(B.CreateVScale(B.getInt64Ty()), B.getInt64(Offset)));
  A.Inst->replaceUsesOfWith(A.Pointer, Address);
}

static SmallVector<Run> findRuns(BasicBlock &Block, const Loop &L,
                                 ScalarEvolution &SE) {
  VScaleRange VScale(*Block.getParent());
  SmallVector<Run> Runs;
  for (Instruction &I : Block) {
    std::optional<Access> A = matchVectorAccess(I);
    if (!A || L.isLoopInvariant(A->Pointer))
      continue;
    const SCEV *Address = SE.getSCEV(A->Pointer);
    auto Joins = [&](Run &Earlier) {
      const SCEV *Distance = SE.getMinusSCEV(Address, Earlier.First);
      std::optional<Quantity> Q = isa<SCEVCouldNotCompute>(Distance)
                                      ? std::nullopt
                                      : asQuantity(Distance, VScale);
      if (!Q || Q->getFixed() || !reaches(*A, Q->getScalable()))
        return false;
      Earlier.Members.emplace_back(*A, Q->getScalable());
      return true;
    };
    if (none_of(Runs, Joins) && Runs.size() < MaxRuns)
      Runs.push_back({Address, {{*A, 0}}});
  }
  return Runs;
}

bool shareBases(Loop &L, ScalarEvolution &SE) {
  SmallVector<Run> Runs;
  for (BasicBlock *Block : L.blocks())
    append_range(Runs, findRuns(*Block, L, SE));
  SmallVector<WeakTrackingVH> Old;
  for (const Run &Next : Runs) {
    SmallDenseSet<int64_t> Offsets(from_range, make_second_range(Next.Members));
    if (Offsets.size() < MinOffsets)
      continue;
    // Strength reduction does not see through a freeze, and so keeps the base.
    const Access &First = Next.Members.front().first;
    if (auto *Step = dyn_cast<GetElementPtrInst>(First.Pointer))
      Step->dropPoisonGeneratingFlags();
    Value *Base = IRBuilder<>(First.Inst).CreateFreeze(First.Pointer, "base");
    for (const auto &[Member, Offset] : Next.Members) {
      readdress(Member, Base, Offset);
      Old.push_back(Member.Pointer);
    }
  }
  bool Changed = !Old.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Old);
  return Changed;
}

/// The `c` of `c * vscale`.
static std::optional<int64_t> vscaleFactor(Value *V) {
  const APInt *C;
  if (match(V, m_VScale()))
    return 1;
  if (match(V, m_Shl(m_VScale(), m_APInt(C))) && C->ult(16))
    return int64_t(1) << C->getZExtValue();
  if (match(V, m_Mul(m_VScale(), m_APInt(C))) && C->isSignedIntN(16))
    return C->getSExtValue();
  return std::nullopt;
}

bool localiseOffsets(BasicBlock &Block) {
  SmallVector<WeakTrackingVH> Old;
  for (Instruction &I : Block) {
    std::optional<Access> A = matchVectorAccess(I);
    auto *Step = A ? dyn_cast<GetElementPtrInst>(A->Pointer) : nullptr;
    if (!Step || Step->getNumIndices() != 1 ||
        !Step->getOperand(1)->getType()->isIntegerTy(64))
      continue;
    TypeSize Size =
        I.getDataLayout().getTypeAllocSize(Step->getSourceElementType());
    std::optional<int64_t> Factor = vscaleFactor(Step->getOperand(1));
    if (!Factor || Size.isScalable() || Size.getFixedValue() > 16)
      continue;
    int64_t Offset = *Factor * int64_t(Size.getFixedValue());
    if (!reaches(*A, Offset))
      continue;
    readdress(*A, Step->getPointerOperand(), Offset);
    Old.push_back(Step);
  }
  bool Changed = !Old.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Old);
  return Changed;
}

} // namespace svefold
