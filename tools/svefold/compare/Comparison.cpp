#include "tools/svefold/compare/Comparison.h"
#include "tools/svefold/Text.h"
#include "tools/svefold/program/Lengths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace svefold {

using Row = Comparison::Row;

std::optional<double> Row::gainOver(unsigned Other) const {
  uint64_t Old = Costs[Other].Cycles.value_or(0);
  uint64_t New = Costs[Folded].Cycles.value_or(0);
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

void Comparison::tabulate() {
  std::map<StringRef, SmallVector<Figures, 2>> ByName;
  for (auto [Index, B] : enumerate(Builds))
    for (const auto &[Name, F] : B.Run.Functions)
      ByName.try_emplace(Name, Builds.size()).first->second[Index] = F.Cost;
  for (auto &[Name, Costs] : ByName)
    if (any_of(Costs, [](const Figures &F) { return F.Instructions; }))
      Rows.push_back({Name.str(), Costs});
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
  if (Agree)
    Notes.push_back(*Agree ? "The outputs agree." : "The outputs differ.");
  return Notes;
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

static void printRow(const Row &R, unsigned Other, raw_ostream &OS) {
  StringRef Name = R.Name;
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
  for (const Row &R : ArrayRef(C.Rows).take_front(Limit))
    printRow(R, Other, OS);
  if (Limit < C.Rows.size())
    printRow(sum(formatv("({0} more)", C.Rows.size() - Limit),
                 ArrayRef(C.Rows).drop_front(Limit), C.Builds.size()),
             Other, OS);
  printRow(C.Total, Other, OS);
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
