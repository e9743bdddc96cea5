#include "tools/svefold/compare/Baseline.h"
#include "tools/svefold/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace svefold {

using Saved = Baseline::Saved;

/// System libraries count only in the total, and only once they change by this
/// many instructions: they vary with the environment and the program's path.
static constexpr double LibraryNoise = 500;
/// In percent. Such a change moves the samples of all that follows it.
static constexpr double SamplingNoise = 1;

static bool fromJSON(const json::Value &Value, Saved &Cost, json::Path P) {
  json::ObjectMapper Fields(Value, P);
  if (!Fields || !Fields.map("instructions", Cost.Instructions) ||
      !Fields.map("cycles", Cost.Cycles))
    return false;
  auto IsCount = [](double N) { return N >= 0 && N < 1e18; };
  if (IsCount(Cost.Instructions) && IsCount(Cost.Cycles.value_or(0)))
    return true;
  P.report("a count is out of range");
  return false;
}

namespace {
struct Entry {
  std::string Name;
  Saved Cost;
};

bool fromJSON(const json::Value &Value, Entry &E, json::Path P) {
  json::ObjectMapper Fields(Value, P);
  return Fields && Fields.map("name", E.Name) && Fields.map("svefold", E.Cost);
}
} // namespace

Expected<Baseline> Baseline::read(StringRef Path, StringRef CPU,
                                  unsigned Bits) {
  Expected<json::Value> Value = readJSON(Path);
  if (!Value)
    return Value.takeError();
  json::Path::Root Root("baseline");
  json::ObjectMapper Fields(*Value, Root);
  int64_t Format, SavedBits;
  std::string SavedCPU;
  std::vector<Entry> Entries;
  if (!Fields || !Fields.map("format_version", Format))
    return createStringError("'" + Path +
                             "' has no format_version, so it was not written "
                             "by 'svefold compare --json'");
  if (Format != ComparisonFormat)
    return createStringError(
        formatv("'{0}' has format version {1}, but this SVEFold reads only {2}",
                Path, Format, ComparisonFormat));
  if (!Fields.map("cpu", SavedCPU) || !Fields.map("vector_bits", SavedBits) ||
      !Fields.map("functions", Entries))
    return createFileError(Path, Root.getError());
  if (SavedCPU != CPU || SavedBits != Bits)
    return createStringError(formatv(
        "'{0}' is for {1} at {2} bits, but this run is for {3} at {4} bits",
        Path, SavedCPU, SavedBits, CPU, Bits));
  Baseline Result;
  for (const Entry &E : Entries)
    Result.Functions[E.Name] = E.Cost;
  return Result;
}

static std::optional<Baseline::Change> changeOf(StringRef Name, Saved Old,
                                                Saved New) {
  bool Modelled = Old.Cycles && New.Cycles &&
                  std::abs(*New.Cycles - *Old.Cycles) >= OverlapCycles;
  double Before = Modelled ? *Old.Cycles : Old.Instructions;
  double After = Modelled ? *New.Cycles : New.Instructions;
  if (!Before || Before == After)
    return std::nullopt;
  double Percent = 100 * (After - Before) / Before;
  if (Old.Instructions == New.Instructions && std::abs(Percent) < SamplingNoise)
    return std::nullopt;
  return Baseline::Change{formatv("{0}: {1} -> {2} {3} ({4}{5:F1}%)", Name,
                                  withCommas(Before), withCommas(After),
                                  Modelled ? "modelled cycles" : "instructions",
                                  Percent > 0 ? "+" : "", Percent),
                          Percent};
}

static void add(Saved &Sum, Saved Part) {
  Sum.Instructions += Part.Instructions;
  Sum.Cycles = Sum.Cycles && Part.Cycles
                   ? std::optional(*Sum.Cycles + *Part.Cycles)
                   : std::nullopt;
}

Expected<std::vector<Baseline::Change>>
Baseline::changes(const Comparison &Now) const {
  std::vector<Change> Changes;
  Saved OldTotal{0, 0}, NewTotal{0, 0};
  for (const auto &[Name, Cost] : Functions)
    add(OldTotal, Cost);
  bool Related = false;
  for (const Comparison::Row &R : Now.Rows) {
    const Figures &F = R.Costs[Comparison::Folded];
    Saved Cost{double(F.Instructions), F.Cycles};
    auto Old = Functions.find(asUTF8(R.Name));
    if (Old != Functions.end()) {
      Related = true;
      if (R.Name.front() != '[') {
        if (auto Found = changeOf(R.Name, Old->second, Cost))
          Changes.push_back(*Found);
      } else if (std::abs(Cost.Instructions - Old->second.Instructions) <
                 LibraryNoise) {
        Cost = Old->second;
      }
    }
    add(NewTotal, Cost);
  }
  if (!Related)
    return createStringError(
        "the baseline has none of this program's functions");
  if (auto Found = changeOf("total", OldTotal, NewTotal))
    Changes.push_back(*Found);
  return Changes;
}

} // namespace svefold
