// Lists the rules and folds in the order in which they are tried, and switches
// them by name.

#include "combine/Rules.h"
#include "combine/Folds.h"
#include "combine/RuleFile.h"
#include "llvm/IR/FMF.h"

using namespace llvm;

namespace svefold {

#include "combine/Rules.inc"

bool Rule::absorbs() const {
  return any_of(seq<unsigned>(Pattern->NumArgs), [&](unsigned I) {
    return Pattern->arg(I).Kind == Term::Row &&
           Pattern->arg(I).rowId() != RowId::Dup &&
           Pattern->arg(I).rowId() != RowId::Sel;
  });
}

ArrayRef<Rule> rules() { return Rules; }

ArrayRef<const Rule *> rulesFor(RowId Root) {
  static const auto Index = [] {
    std::vector<SmallVector<const Rule *, 0>> ByRoot(rows().size());
    for (const Rule &R : Rules)
      ByRoot[R.Pattern->Value].push_back(&R);
    return ByRoot;
  }();
  return Index[unsigned(Root)];
}

ArrayRef<Fold> folds() {
  static const auto All = [] {
    std::vector<Fold> Folds;
    for (ArrayRef<Fold> Topic : {
             laneFolds(),
             constantFolds(),
             predicateFolds(),
             identityFolds(),
             divideFolds(),
             reuseFolds(),
             memoryFolds(),
             loadFolds(),
             copyFolds(),
             convertFolds(),
             gatherFolds(),
             permuteFolds(),
             permuteHoistFolds(),
             reduceFolds(),
             reduceMergeFolds(),
             opaqueFolds(),
             indexedFolds(),
             countFolds(),
             totalFolds(),
             pairFolds(),
             maskFolds(),
             guardFolds(),
             // The select stage.
             logicFormFolds(),
             idiomFolds(),
             ptrueFolds(),
             shiftFormFolds(),
             formFolds(),
             mergeFormFolds(),
             gatherFormFolds(),
             indexedFormFolds(),
         })
      for (const Fold &F : Topic)
        Folds.push_back(F);
    stable_sort(Folds,
                [](const Fold &A, const Fold &B) { return A.When < B.When; });
    return Folds;
  }();
  return All;
}

ArrayRef<Fold> folds(Stage When) {
  auto Before = [](Stage Limit) {
    return partition_point(folds(),
                           [&](const Fold &F) { return F.When < Limit; });
  };
  return {Before(When), Before(Stage(unsigned(When) + 1))};
}

Error RuleFilter::load(ArrayRef<std::string> Paths) {
  for (const std::string &Path : Paths) {
    if (Error Bad = RuleFile::load(Path).moveInto(Files.emplace_back()))
      return Bad;
    for (const Rule &R : Files.back()->rules())
      Extended[R.Pattern->Value].push_back(&R);
  }
  for (auto &[Root, Rules] : Extended)
    append_range(Rules, svefold::rulesFor(RowId(Root)));
  return Error::success();
}

ArrayRef<const Rule *> RuleFilter::rulesFor(RowId Root) const {
  auto Found = Extended.find(unsigned(Root));
  return Found == Extended.end() ? svefold::rulesFor(Root)
                                 : ArrayRef(Found->second);
}

Expected<RuleFilter> RuleFilter::create(const Options &Opts,
                                        ArrayRef<StringLiteral> Others) {
  RuleFilter Filter;
  if (Error Bad = Filter.load(Opts.Rules))
    return Bad;
  if (Opts.Disable.empty() && Opts.Only.empty())
    return Filter;
  SmallVector<const RuleInfo *, 0> All;
  SmallVector<StringRef, 0> Known{LoopsGroup};
  append_range(Known, Others);
  for (const Rule &R : rules())
    All.push_back(&R.Info);
  for (const auto &File : Filter.Files)
    for (const Rule &R : File->rules())
      All.push_back(&R.Info);
  for (const Fold &F : folds())
    All.push_back(&F.Info);
  for (const RuleInfo *Info : All)
    Known.append({Info->Group, Info->Name, Info->reportedName()});

  for (StringRef Name : concat<const std::string>(Opts.Disable, Opts.Only))
    if (!is_contained(Known, Name))
      return createStringError(
          "unknown rule or group '" + Name + "'; did you mean '" +
          *min_element(Known,
                       [&](StringRef A, StringRef B) {
                         return Name.edit_distance(A) < Name.edit_distance(B);
                       }) +
          "'?");

  for (const RuleInfo *Info : All) {
    auto IsIn = [&](ArrayRef<std::string> Names) {
      return is_contained(Names, Info->Name) ||
             is_contained(Names, Info->reportedName()) ||
             is_contained(Names, Info->Group);
    };
    if (IsIn(Opts.Disable) || (!Opts.Only.empty() && !IsIn(Opts.Only)))
      Filter.Off.insert(Info);
  }
  return Filter;
}

} // namespace svefold
