#include "intrinsics/analysis/Neighbours.h"
#include "intrinsics/analysis/Predicates.h"
#include "intrinsics/analysis/Stretch.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace svefold {

/// Larger distances and strides are not reasoned about, so none overflows.
static bool isModest(const Linear &Sum) {
  return isInt<32>(Sum.Fixed) && isInt<32>(Sum.PerVScale) &&
         isInt<32>(Sum.PerLane);
}

/// The bytes that \p A may touch, from its first lane's address.
static std::pair<int64_t, int64_t> extentOf(const Access &A, int64_t Stride,
                                            unsigned VScale) {
  int64_t Lanes =
      lanesPerGranule(A.Ty) * (A.Shape == Access::Quadword ? 1 : VScale);
  int64_t Last = Stride * std::max<int64_t>(Lanes - 1, 0);
  return {std::min<int64_t>(Last, 0),
          std::max<int64_t>(Last, 0) + A.Parts * A.size()};
}

/// \p Repeats says whether a value may differ between the two accesses, as they
/// may run in different iterations of a loop that computes it.
static bool areApart(const Access &A, const Access &B, const Target &T,
                     function_ref<bool(const Value *)> Repeats) {
  Linear OfA = A.address(T), OfB = B.address(T);
  Linear Gap = Linear(OfB).add(OfA, -1);
  if (!Gap.Addends.empty() || !OfA.isSeries() || !isModest(Gap) ||
      !isInt<32>(OfA.PerLane) ||
      any_of(OfA.Addends, [&](auto &Term) { return Repeats(Term.Unknown); }))
    return false;
  int64_t Stride = std::abs(int64_t(OfA.PerLane));
  return all_of(T.VScales, [&](unsigned VScale) {
    int64_t Distance = Gap.at(VScale);
    // Other fields of the same structures, or other lanes of the same vector.
    if (Stride && !Gap.PerLane) {
      int64_t Field = (Distance % Stride + Stride) % Stride;
      if (Field >= A.Parts * A.size() && Field + B.Parts * B.size() <= Stride)
        return true;
      if (!Distance && Stride >= A.Parts * A.size() &&
          Stride >= B.Parts * B.size() && A.Mask && B.Mask &&
          !(Repeats(A.Mask) && Repeats(B.Mask)) && areDisjoint(A.Mask, B.Mask))
        return true;
    }
    auto [StartOfA, EndOfA] = extentOf(A, OfA.PerLane, VScale);
    auto [StartOfB, EndOfB] = extentOf(B, OfB.PerLane, VScale);
    return Distance + StartOfB >= EndOfA || Distance + EndOfB <= StartOfA;
  });
}

static std::optional<MemoryLocation> locationOf(const Access &A) {
  if (!A.Pointer)
    return std::nullopt;
  if (A.Shape == Access::Scalar)
    return MemoryLocation::get(A.Inst);
  AAMDNodes Tags = A.Inst->getAAMetadata();
  return A.Shape == Access::Indexed
             ? MemoryLocation::getBeforeOrAfter(A.Pointer, Tags)
             : MemoryLocation::getAfter(A.Pointer, Tags);
}

static const Value *objectOf(const Access &A) {
  return A.Pointer ? getUnderlyingObject(A.Pointer) : nullptr;
}

Neighbours::Neighbours(const Surroundings &At, const Access &Centre)
    : At(At), Centre(Centre), Object(objectOf(Centre)) {}

const Linear &Neighbours::address() const {
  if (!Address)
    Address = Centre.address(At.Machine);
  return *Address;
}

bool Neighbours::consider(Instruction &I, bool Ahead,
                          SmallVectorImpl<Neighbour> &Found) {
  if (++Instructions > MaxInstructions)
    return false;
  // Only vector accesses are neighbours.
  if (isa<LoadInst, StoreInst>(I) ? !lanesPerGranule(getLoadStoreType(&I))
                                  : !isa<CallInst>(I))
    return true;
  std::optional<Access> Other = matchAccess(&I);
  if (!Other)
    return true;
  // Ahead, only an access of the same kind can stand in for the centre.
  bool Matters = Ahead ? Other->isStore() == Centre.isStore()
                       : Other->isStore() || Centre.Shape != Access::Scalar;
  // Irregular offsets are dear to take apart, and seldom equal unless the same.
  auto IsRegular = [&](const Access &A) {
    return !A.Offsets || linearOf(A.Offsets, A.Mask, At.Machine).isSeries();
  };
  if (Matters && objectOf(*Other) == Object &&
      (Other->Offsets == Centre.Offsets ||
       (IsRegular(*Other) && address().isSeries()))) {
    Linear Distance = Linear(address()).add(Other->address(At.Machine), -1);
    if (Distance.Addends.empty() && isModest(Distance))
      Found.push_back({*Other, Distance});
  }
  return ++Accesses < MaxAccesses;
}

SmallVector<Neighbour, 2> Neighbours::earlier() {
  SmallVector<Neighbour, 2> Found;
  Instructions = Accesses = 0;
  for (Instruction *I = Centre.Inst;;) {
    if (Instruction *Previous = I->getPrevNode())
      I = Previous;
    else if (auto *Above = At.Dominators.getNode(I->getParent())->getIDom())
      I = Above->getBlock()->getTerminator();
    else
      return Found;
    if (!consider(*I, /*Ahead=*/false, Found))
      return Found;
  }
}

SmallVector<Neighbour, 2> Neighbours::later() {
  SmallVector<Neighbour, 2> Found;
  Instructions = Accesses = 0;
  for (Instruction *I = Centre.Inst->getNextNode();
       consider(*I, /*Ahead=*/true, Found) &&
       isGuaranteedToTransferExecutionToSuccessor(I);) {
    if (!I->isTerminator()) {
      I = I->getNextNode();
      continue;
    }
    // Past a back edge, the same names would stand for other addresses.
    BasicBlock *Next = I->getParent()->getUniqueSuccessor();
    if (!Next || At.Dominators.dominates(Next, Centre.Inst->getParent()))
      break;
    I = &Next->front();
  }
  return Found;
}

bool Neighbours::isUntouched(const Access &Watched, ModRefInfo Effect,
                             Instruction &From, Instruction &To) const {
  std::optional<Stretch> Between =
      Stretch::between(From, To, At.Dominators, 2 * MaxInstructions);
  if (!Between)
    return false;
  std::optional<MemoryLocation> Location = locationOf(Watched);
  if (Location) {
    // Types only keep a read apart from the writes before it: a write of any
    // type may follow any access.
    if (Watched.isStore() ? Effect != ModRefInfo::Ref : Watched.Inst == &From)
      Location->AATags.TBAA = Location->AATags.TBAAStruct = nullptr;
    if (Between->reopensScopes())
      Location->AATags.Scope = Location->AATags.NoAlias = nullptr;
  }
  BatchAAResults Aliases(At.Analyses.getResult<AAManager>(*From.getFunction()));
  if (Between->hasCycle())
    Aliases.enableCrossIterationMode();
  auto Repeats = [&](const Value *V) { return Between->mayRecompute(V); };

  return none_of(Between->accesses(), [&](Instruction *I) {
    if (!(isModSet(Effect) && I->mayWriteToMemory()) &&
        !(isRefSet(Effect) && I->mayReadFromMemory()))
      return false;
    std::optional<Access> Other = matchAccess(I);
    if (Other && (isNoModRef(Effect & (Other->isStore() ? ModRefInfo::Mod
                                                        : ModRefInfo::Ref)) ||
                  areApart(Watched, *Other, At.Machine, Repeats)))
      return false;
    return !Location ||
           !isNoModRef(Aliases.getModRefInfo(I, Location) & Effect);
  });
}

std::optional<unsigned> Neighbours::partIn(const Neighbour &Other) const {
  const Linear &Distance = Other.Distance;
  if ((Centre.Shape == Access::Quadword) != (Other.Shape == Access::Quadword) ||
      lanesPerGranule(Centre.Ty) != lanesPerGranule(Other.Ty) ||
      Centre.size() != Other.size() || Distance.PerLane || Distance.PerVScale ||
      int64_t(Distance.Fixed) < 0 || Distance.Fixed % Centre.size() ||
      Distance.Fixed / Centre.size() + Centre.Parts > Other.Parts)
    return std::nullopt;
  return Distance.Fixed / Centre.size();
}

bool Neighbours::isCoveredBy(const Neighbour &Other) const {
  if (partIn(Other))
    return isSubset(Centre.Mask, Other.Mask);
  if (Other.Shape != Access::Contiguous || !isAllTrue(Other.Mask))
    return false;
  return all_of(At.Machine.VScales, [&](unsigned VScale) {
    auto [Start, End] = extentOf(Centre, address().PerLane, VScale);
    int64_t Distance = Other.Distance.at(VScale);
    return Distance + Start >= 0 &&
           Distance + End <=
               extentOf(Other, Other.Parts * Other.size(), VScale).second;
  });
}

} // namespace svefold
