#include "loops/Hints.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace svefold {

static constexpr StringLiteral Prefix = "llvm.loop.svefold.split.",
                               Enable = "llvm.loop.svefold.split.enable";
static constexpr char CaseMarker[] = "llvm.loop.svefold.case";
static constexpr unsigned MaxForcedCopies = 64;
/// Of more versions than this, each is unrolled little, to keep their sum
/// small.
static constexpr unsigned FewCases = 4;

static StringRef markerOf(SplitPart Part) {
  return Part == SplitPart::Body ? "llvm.loop.svefold.body"
                                 : "llvm.loop.svefold.tail";
}

static MDNode *findAttribute(MDNode *List, StringRef Name) {
  if (!List)
    return nullptr;
  for (const MDOperand &Operand : drop_begin(List->operands()))
    if (auto *Attribute = dyn_cast_or_null<MDNode>(Operand))
      if (Attribute->getNumOperands() &&
          Attribute->getOperand(0).equalsStr(Name))
        return Attribute;
  return nullptr;
}

/// An attribute's number, which is 1 for one that has none.
static std::optional<uint64_t> readAttribute(MDNode *LoopID, StringRef Name) {
  MDNode *Attribute = findAttribute(LoopID, Name);
  // Beside an interleave count, clang nests the unroll pragmas.
  if (!Attribute)
    Attribute = findAttribute(
        findAttribute(LoopID, "llvm.loop.vectorize.followup_all"), Name);
  if (!Attribute)
    return std::nullopt;
  if (Attribute->getNumOperands() == 1)
    return 1;
  auto *Number =
      mdconst::dyn_extract_or_null<ConstantInt>(Attribute->getOperand(1));
  return Number ? std::optional(Number->getLimitedValue()) : std::nullopt;
}

bool asksForSplit(MDNode *LoopID) {
  return readAttribute(LoopID, Enable).value_or(0);
}

Hints::Hints(const Loop &L) {
  MDNode *LoopID = L.getLoopID();
  auto Read = [&](StringRef Name) {
    return readAttribute(LoopID, Name).value_or(0);
  };
  uint64_t Unroll = Read("llvm.loop.unroll.count"),
           Interleave = Read("llvm.loop.interleave.count");
  bool AnyUnroll = Read("llvm.loop.unroll.enable");
  SplitForced = asksForSplit(LoopID);
  Forced = SplitForced || Unroll > 1 || Interleave > 1 || AnyUnroll;
  bool OnlyForced = hasDisableAllTransformsHint(&L);

  Parts = Interleave;
  if (Unroll)
    MinCopies = MaxCopies = Unroll;
  else if (Interleave > 1)
    MinCopies = MaxCopies = Interleave;
  else if (AnyUnroll)
    MinCopies = 2;
  else if (Read("llvm.loop.unroll.disable") || OnlyForced)
    MaxCopies = 1;
  else if (Read(CaseMarker) > FewCases)
    MaxCopies = 2;

  if (readAttribute(LoopID, Enable) == 0u || (OnlyForced && !Forced))
    Veto = "its metadata forbids it";
  else if (Read("llvm.loop.unroll.full") && !SplitForced)
    Veto = "it is to be unrolled fully";
  else if (std::max(Unroll, Interleave) > MaxForcedCopies)
    Veto = "more than 64 copies were asked for";
}

MDNode *followupLoopID(LLVMContext &Context, MDNode *Original, SplitPart Part) {
  auto Attribute = [&](StringRef Name) {
    return MDNode::get(Context, MDString::get(Context, Name));
  };
  MDNode *Marker = Attribute(markerOf(Part));
  bool IsBody = Part == SplitPart::Body;
  if (std::optional<MDNode *> Given = makeFollowupLoopID(
          Original, {"llvm.loop.svefold.split.followup_all",
                     IsBody ? "llvm.loop.svefold.split.followup_body"
                            : "llvm.loop.svefold.split.followup_tail"}))
    return makePostTransformationMetadata(Context, *Given, {}, Marker);

  // LLVM may still flatten a tail whose count it knows, unless told otherwise.
  bool Pinned = IsBody || readAttribute(Original, "llvm.loop.unroll.disable") ||
                readAttribute(Original, "llvm.loop.unroll.count");
  return makePostTransformationMetadata(
      Context, Original,
      {Prefix, "llvm.loop.unroll.", "llvm.loop.interleave.",
       "llvm.loop.vectorize.", "llvm.loop.estimated_trip_count"},
      {Marker, Attribute(Pinned ? "llvm.loop.unroll.disable"
                                : "llvm.loop.unroll.runtime.disable")});
}

void dropSplitRequest(Loop &L) {
  L.setLoopID(makePostTransformationMetadata(L.getHeader()->getContext(),
                                             L.getLoopID(), {Enable}, {}));
}

void markAsCase(Loop &L, unsigned Versions) {
  addStringMetadataToLoop(&L, CaseMarker, Versions);
}

bool isCase(const Loop &L) { return findAttribute(L.getLoopID(), CaseMarker); }

bool isSplitPart(const Loop &L, SplitPart Part) {
  return findAttribute(L.getLoopID(), markerOf(Part));
}

bool isSplitPart(const Loop &L) {
  return isSplitPart(L, SplitPart::Body) || isSplitPart(L, SplitPart::Tail);
}

bool isAutoVectorised(const Loop &L) {
  // Clang sets this beside some pragmas too, but the vectoriser removes those.
  return getBooleanLoopAttribute(&L, "llvm.loop.isvectorized") &&
         !findAttribute(L.getLoopID(), "llvm.loop.interleave.count") &&
         !findAttribute(L.getLoopID(), "llvm.loop.vectorize.width");
}

} // namespace svefold
