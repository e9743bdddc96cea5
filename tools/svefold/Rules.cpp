// svefold rules: lists the rewrites and how far each is proved.

#include "combine/Rules.h"
#include "combine/RuleFile.h"
#include "tools/svefold/Command.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/FMF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <deque>
#include <map>

using namespace llvm;
using namespace svefold;

static Expected<int> listRules(ArrayRef<std::string> Flags);

static Command Rules("rules", "List the rules, with their proof status",
                     listRules,
                     "svefold rules strength udiv_pow2\nsvefold rules --json");
static cl::list<std::string> Names(cl::Positional, cl::sub(Rules),
                                   cl::desc("[rule, group or FILE.rules ...]"));
static cl::list<std::string>
    Files("rules", cl::sub(Rules), cl::value_desc("FILE"),
          cl::desc("Also list the rules that 'svefold prove' wrote to FILE"));
static cl::opt<bool> AsJSON("json", cl::sub(Rules), cl::desc("Print JSON"));
static cl::opt<bool> AsMarkdown("markdown", cl::sub(Rules), cl::Hidden,
                                cl::desc("Print the manual's page"));

namespace {
struct Proof {
  StringRef Status, TestedTypes;
  /// The properties of rows that a derived fold applies.
  StringRef Basis = {};

  std::string text() const {
    if (!Basis.empty())
      return (Status + " from " + Basis).str();
    return (Status + (TestedTypes.empty() ? "" : " at ") + TestedTypes).str();
  }
};

struct Entry {
  const RuleInfo *Info;
  Proof Evidence;
  /// The fast-math flags that it needs.
  SmallVector<StringRef, 3> Flags;

  bool isFamily() const { return Info->Family == Info->Name; }
  std::string pattern() const {
    return Info->Family.empty() || isFamily()
               ? Info->Pattern.str()
               : (Info->Pattern + " as " + Info->Family).str();
  }
  StringRef kind() const {
    return Info->Opinionated ? "opinionated" : "canonical";
  }
};
} // namespace

static Proof recordedProof(StringRef Name) {
  static const std::map<StringRef, Proof> Recorded = {
#define PROOF(Rule, Status, TestedTypes) {#Rule, {Status, TestedTypes}},
#include "combine/rules/Proofs.def"
#undef PROOF
  };
  auto Found = Recorded.find(Name);
  return Found == Recorded.end() ? Proof{"unproved", ""} : Found->second;
}

static SmallVector<StringRef, 3> flagNames(unsigned Mask) {
  static constexpr std::pair<unsigned, StringLiteral> Known[] = {
      {FastMathFlags::AllowReassoc, "reassoc"},
      {FastMathFlags::NoNaNs, "nnan"},
      {FastMathFlags::NoInfs, "ninf"},
      {FastMathFlags::NoSignedZeros, "nsz"},
      {FastMathFlags::AllowReciprocal, "arcp"},
      {FastMathFlags::AllowContract, "contract"}};
  SmallVector<StringRef, 3> Flags;
  for (auto [Flag, Name] : Known)
    if (Mask & Flag)
      Flags.push_back(Name);
  return Flags;
}

/// Lists each family too, under the name that remarks give it and with the
/// weakest status of its rules.
static void addFamilies(std::vector<Entry> &Entries,
                        std::deque<RuleInfo> &Storage) {
  static constexpr StringLiteral Strongest[] = {
      "proved", "proved over the reals", "bounded", "tested only"};
  MapVector<StringRef, Entry> Families;
  for (const Entry &E : Entries) {
    StringRef Name = E.Info->Family, Status = E.Evidence.Status;
    if (Name.empty())
      continue;
    if (!Families.contains(Name)) {
      Storage.push_back({Name, E.Info->Group, "a family of rules",
                         E.Info->Opinionated, Name});
      Families.insert({Name, Entry{&Storage.back(), {Status, ""}}});
    }
    StringRef &Weakest = Families.find(Name)->second.Evidence.Status;
    if (find(Strongest, Status) > find(Strongest, Weakest))
      Weakest = Status;
  }
  append_range(Entries, make_second_range(Families));
}

static void printText(ArrayRef<Entry> Entries) {
  size_t NameWidth = 0, GroupWidth = 0, ProofWidth = 0;
  for (const Entry &E : Entries) {
    NameWidth = std::max(NameWidth, E.Info->Name.size());
    GroupWidth = std::max(GroupWidth, E.Info->Group.size());
    ProofWidth = std::max(ProofWidth, E.Evidence.text().size());
  }
  for (const Entry &E : Entries)
    outs() << left_justify(E.Info->Name, NameWidth + 2)
           << left_justify(E.Info->Group, GroupWidth + 2)
           << left_justify(E.kind(), 13)
           << left_justify(E.Evidence.text(), ProofWidth + 2) << E.pattern()
           << (E.Flags.empty() ? "" : " under ") << join(E.Flags, " ") << '\n';
}

static void printJSON(ArrayRef<Entry> Entries) {
  json::Array All;
  for (const Entry &E : Entries) {
    json::Object Fields{
        {"name", E.Info->Name},       {"flags", json::Array(E.Flags)},
        {"group", E.Info->Group},     {"kind", E.kind()},
        {"pattern", E.Info->Pattern}, {"proof", E.Evidence.Status}};
    if (!E.Info->Family.empty())
      Fields["family"] = E.Info->Family;
    if (!E.Evidence.Basis.empty())
      Fields["derived_from"] =
          json::Array(to_vector(split(E.Evidence.Basis, ' ')));
    All.push_back(std::move(Fields));
  }
  outs() << formatv("{0:2}\n", json::Value(std::move(All)));
}

static void printMarkdown(ArrayRef<Entry> Entries) {
  std::map<StringRef, unsigned> Counts;
  MapVector<StringRef, SmallVector<Entry, 0>> Groups;
  for (const Entry &E : Entries) {
    Counts[E.Evidence.Status] += !E.isFamily();
    Groups[E.Info->Group].push_back(E);
  }
  outs() << "# Rules\n\n`scripts/update-proofs` generates this page. "
            "[Proofs](proofs.md) explains each status. A rule applies only to "
            "operations that carry its fast-math flags.\n\n"
            "| Status | Rules |\n|---|---|\n";
  for (auto [Status, Count] : Counts)
    outs() << formatv("| {0} | {1} |\n", Status, Count);
  outs() << formatv("| all | {0} |\n",
                    Entries.size() -
                        count_if(Entries, std::mem_fn(&Entry::isFamily)));
  for (const auto &[Group, Members] : Groups) {
    outs() << "\n## " << Group
           << "\n\n| Rule | Kind | Status | Flags | Pattern "
              "|\n|---|---|---|---|---|\n";
    for (const Entry &E : Members)
      outs() << formatv("| `{0}` | {1} | {2} | {3} | `{4}` |\n", E.Info->Name,
                        E.kind(), E.Evidence.text(), join(E.Flags, " "),
                        join(split(E.pattern(), '|'), "\\|"));
  }
}

static Expected<int> listRules(ArrayRef<std::string> Flags) {
  if (!Flags.empty())
    return createStringError("rules takes no compiler flags");
  Options Chosen;
  Chosen.Rules = Files;
  // No rule's name has a dot or a slash.
  for (const std::string &Name : Names)
    (Name.find_first_of("./") == Name.npos ? Chosen.Only : Chosen.Rules)
        .push_back(Name);
  bool OnlyFiles = Chosen.Rules.size() > Files.size() && Chosen.Only.empty();
  Expected<RuleFilter> Filter = RuleFilter::create(Chosen);
  if (!Filter)
    return Filter.takeError();

  std::vector<Entry> Entries;
  for (const Rule &R : rules())
    Entries.push_back(
        {&R.Info, recordedProof(R.Info.Name), flagNames(R.FastMath)});
  for (const Fold &F : folds())
    Entries.push_back(
        {&F.Info,
         {F.DerivedFrom.empty() ? "C++" : "derived", "", F.DerivedFrom}});
  if (OnlyFiles)
    Entries.clear();
  for (const auto &File : Filter->Files)
    for (const Rule &R : File->rules())
      Entries.push_back(
          {&R.Info, {File->proofOf(R), ""}, flagNames(R.FastMath)});
  erase_if(Entries, [&](const Entry &E) { return !Filter->allows(*E.Info); });
  std::deque<RuleInfo> Families;
  addFamilies(Entries, Families);
  (AsJSON ? printJSON : AsMarkdown ? printMarkdown : printText)(Entries);
  return 0;
}
