// The public view of the table.

#include "intrinsics/Names.h"
#include "intrinsics/Table.h"
#include "svefold/Intrinsics.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;

namespace svefold {

static StringRef wordsFor(InactiveLanes Lanes) {
  static constexpr StringLiteral Words[] = {"", "unknown", "zero", "kept"};
  return Words[unsigned(Lanes)];
}

static StringRef wordsFor(Effect Does) {
  static constexpr StringLiteral Words[] = {
      "none",      "reads memory", "writes memory", "reads memory, updates FFR",
      "reads FFR", "writes FFR",   "reads FPMR",    "prefetches"};
  return Words[unsigned(Does)];
}

static std::optional<IntrinsicInfo> describe(Intrinsic::ID Callee) {
  if (const Form *F = formOf(Callee))
    return IntrinsicInfo{Intrinsic::getBaseName(Callee),
                         true,
                         F->row().Name,
                         F->row().Text,
                         "",
                         wordsFor(F->Inactive),
                         wordsFor(F->row().Effects)};
  if (const OpaqueRow *R = opaqueRowOf(Callee))
    return IntrinsicInfo{Intrinsic::getBaseName(Callee),
                         false,
                         "",
                         "",
                         R->Reason,
                         wordsFor(R->Inactive),
                         wordsFor(R->Effects)};
  return std::nullopt;
}

std::optional<IntrinsicInfo> lookupIntrinsic(StringRef Name) {
  Name.consume_front(SVEPrefix);
  std::string Full = (SVEPrefix + Name).str();
  std::optional<IntrinsicInfo> Info =
      describe(Intrinsic::lookupIntrinsicID(Full));
  // LLVM takes whatever follows an overloaded name for its types.
  StringRef Suffix = Info ? StringRef(Full).drop_front(Info->Name.size()) : "";
  bool IsTypes = Suffix.empty() || Suffix.starts_with(".nxv") ||
                 Suffix.starts_with(".taarch64.svcount");
  return IsTypes ? Info : std::nullopt;
}

std::vector<IntrinsicInfo> allIntrinsics() {
  std::vector<IntrinsicInfo> All;
  // LLVM numbers intrinsics in the order of their names.
  for (Intrinsic::ID Callee = 1; Callee < Intrinsic::num_intrinsics; ++Callee)
    if (std::optional<IntrinsicInfo> Info = describe(Callee))
      All.push_back(*Info);
  return All;
}

} // namespace svefold
