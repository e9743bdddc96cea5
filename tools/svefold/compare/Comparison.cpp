#include "tools/svefold/compare/Comparison.h"
#include "tools/svefold/Text.h"
#include "tools/svefold/program/Lengths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace svefold {

using Row = Comparison::Row;

std::optional<double> Row::gainOver(unsigned Other) const {
  uint64_t Old = Costs[Other].Cycles.value_or(0);
  uint64_t New = Costs[Folded].Cycles.value_or(0);
  // The same few instructions would seem to gain or lose by their neighbours.
  if (uint64_t Gap = std::max(Old, New) - std::min(Old, New);
      Costs[Other].Instructions == Costs[Folded].Instructions &&
      Gap < OverlapCycles && 25 * Gap > Old)
    return std::nullopt;
  return Old && New ? std::optional(double(Old) / New) : std::nullopt;
}

static Row sum(std::string Name, ArrayRef<Row> Rows, size_t Builds) {
  Row Result{std::move(Name), SmallVector<Figures, 2>(Builds)};
  for (const Row &R : Rows) {
    bool Modelled =
        all_of(R.Costs, [](const Figures &F) { return F.Cycles.has_value(); });
    for (auto [Sum, Part] : zip_equal(Result.Costs, R.Costs)) {
      Sum.Instructions += Part.Instructions;
      Sum.Bytes += Part.Bytes;
      *Sum.Cycles += Modelled ? *Part.Cycles : 0;
    }
  }
  return Result;
}

std::string nameWithUnit(const FunctionKey &Key) {
  return Key.second.empty() ? Key.first : Key.first + " [" + Key.second + "]";
}

void Comparison::tabulate() {
  // Without namesakes, a function matches even if its file was renamed.
  StringSet<> Shared;
  for (const Build &B : Builds) {
    StringSet<> Seen;
    for (const FunctionKey &Key : make_first_range(B.Run.Functions))
      if (!Seen.insert(Key.first).second)
        Shared.insert(Key.first);
  }
  std::map<std::string, Row> ByName;
  for (auto [Index, B] : enumerate(Builds))
    for (const auto &[Key, F] : B.Run.Functions) {
      std::string Name =
          Shared.contains(Key.first) ? nameWithUnit(Key) : Key.first;
      Row &R = ByName[Name];
      R.Name = Name;
      R.Costs.resize(Builds.size());
      R.Pieces.resize(Builds.size());
      R.Costs[Index] = F.Cost;
      R.Pieces[Index] = F.Pieces;
    }
  for (Row &R : make_second_range(ByName))
    if (any_of(R.Costs, [](const Figures &F) { return F.Instructions; }))
      Rows.push_back(std::move(R));
  auto Heat = [](const Row &R) {
    uint64_t Most = 0;
    for (const Figures &F : R.Costs)
      Most = std::max(Most, F.Cycles.value_or(F.Instructions));
    return Most;
  };
  sort(Rows, [&](const Row &A, const Row &B) {
    return Heat(A) != Heat(B) ? Heat(A) > Heat(B) : A.Name < B.Name;
  });
  Total = sum("total", Rows, Builds.size());
}

std::vector<std::string> Comparison::notes() const {
  std::vector<std::string> Notes = {formatv(
      "Cycles are modelled, not timed, for {0} at {1} bits.", CPU, Bits)};
  if (bitsOfCore(CPU) != Bits)
    Notes.push_back(formatv("A real {0} has {1}-bit vectors; --cpu chooses "
                            "another core.",
                            CPU, bitsOfCore(CPU)));
  if (Sampled)
    Notes.push_back("Instructions are exact; cycles come from samples.");
  std::set<std::string> Missing;
  for (const Build &B : Builds)
    Missing.insert(B.Run.Unmodelled.begin(), B.Run.Unmodelled.end());
  if (!Missing.empty())
    Notes.push_back("The model lacks " + join(Missing, ", ") +
                    ". Functions that run those have no cycles, and are not "
                    "in the total's.");
  if (!Rows.empty() && Rows.front().Name == NoSymbol)
    Notes.push_back("The hottest code has no symbols; compare programs that "
                    "are not stripped.");
  if (Agree)
    Notes.push_back(*Agree ? "The outputs agree." : "The outputs differ.");
  return Notes;
}

std::vector<std::string> shortNames(ArrayRef<Row> Rows, size_t Width) {
  std::vector<std::string> Names;
  for (const Row &R : Rows)
    Names.push_back(R.Name);
  return abbreviate(Names, Width);
}

std::string formatGain(std::optional<double> Gain) {
  return Gain ? formatv("{0:F2}x", *Gain).str() : "-";
}

/// In at most eight characters.
static std::string brief(std::optional<uint64_t> Number) {
  if (!Number)
    return "-";
  if (*Number < 1'000'000)
    return withCommas(*Number);
  return *Number < 1'000'000'000 ? formatv("{0:F2}M", *Number / 1e6).str()
                                 : formatv("{0:F2}G", *Number / 1e9).str();
}

static constexpr size_t NameWidth = 18;
static constexpr char Columns[] = "{0,-18}{1,9}{2,9}{3,10}{4,9}{5,9}{6,8}";

static void printRow(StringRef Name, const Row &R, unsigned Other,
                     raw_ostream &OS) {
  if (Name.size() > NameWidth)
    printWrapped(OS, std::exchange(Name, ""), 2);
  const Figures &Old = R.Costs[Other], &New = R.Costs[Comparison::Folded];
  auto Size = [](uint64_t Bytes) { return Bytes ? brief(Bytes) : "-"; };
  OS << formatv(Columns, Name, brief(Old.Instructions), brief(New.Instructions),
                brief(Old.Cycles), brief(New.Cycles), Size(Old.Bytes),
                Size(New.Bytes));
  double Gain = R.gainOver(Other).value_or(1);
  WithColor(OS, Gain >= 1.05   ? raw_ostream::GREEN
                : Gain <= 0.95 ? raw_ostream::RED
                               : raw_ostream::RESET)
      << right_justify(formatGain(R.gainOver(Other)), 8);
  OS << '\n';
}

/// Sets SVEFold's build beside the build \p Other.
static void printTable(const Comparison &C, unsigned Other, size_t Limit,
                       raw_ostream &OS) {
  StringRef Old = C.Builds[Other].Label;
  StringRef New = C.Builds[Comparison::Folded].Label;
  for (unsigned Index : {Other, unsigned(Comparison::Folded)})
    if (const Comparison::Build &B = C.Builds[Index]; !B.Origin.empty())
      printWrapped(OS, B.Label + ": " + B.Origin, 2);
  OS << formatv("{0,36}{1,19}{2,17}\n", "instructions", "modelled cycles",
                "code bytes")
     << formatv(Columns, "function", Old, New, Old, New, Old, New)
     << right_justify("gain", 8) << '\n';
  ArrayRef<Row> Listed = ArrayRef(C.Rows).take_front(Limit);
  for (auto [Name, R] : zip_equal(shortNames(Listed, outputWidth()), Listed))
    printRow(Name, R, Other, OS);
  if (ArrayRef<Row> Rest = ArrayRef(C.Rows).drop_front(Listed.size());
      !Rest.empty())
    printRow(formatv("({0} more)", Rest.size()).str(),
             sum("", Rest, C.Builds.size()), Other, OS);
  printRow(C.Total.Name, C.Total, Other, OS);
  OS << '\n';
}

void print(const Comparison &C, size_t Limit, raw_ostream &OS) {
  for (unsigned Other = 0; Other < C.Builds.size(); ++Other)
    if (Other != Comparison::Folded)
      printTable(C, Other, Limit, OS);
  for (const std::string &Note : C.notes())
    printWrapped(OS, Note);
}

static json::Object toJSON(const Row &R) {
  json::Array Costs;
  for (const Figures &F : R.Costs)
    Costs.push_back(json::Object{{"instructions", F.Instructions},
                                 {"cycles", F.Cycles},
                                 {"bytes", F.Bytes}});
  return json::Object{{"name", asUTF8(R.Name)},
                      {"stock", Costs[Comparison::Stock]},
                      {"svefold", Costs[Comparison::Folded]},
                      {"with", json::Array(drop_begin(Costs, 2))},
                      {"gain", R.gainOver(Comparison::Stock)}};
}

json::Value toJSON(const Comparison &C) {
  json::Array Functions, Others;
  for (const Row &R : C.Rows)
    Functions.push_back(toJSON(R));
  for (const Comparison::Build &B : drop_begin(C.Builds, 2))
    Others.push_back(asUTF8(B.Origin));
  return json::Object{
      {"format_version", ComparisonFormat},
      {"files", json::Array(map_range(C.Files, asUTF8))},
      {"flags", json::Array(map_range(C.Flags, asUTF8))},
      {"with", std::move(Others)},
      {"cpu", C.CPU},
      {"vector_bits", C.Bits},
      {"cycles", C.Sampled ? "modelled from samples" : "modelled"},
      {"outputs_agree", C.Agree},
      {"functions", std::move(Functions)},
      {"total", toJSON(C.Total)}};
}

} // namespace svefold
