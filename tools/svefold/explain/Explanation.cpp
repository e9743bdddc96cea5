#include "tools/svefold/explain/Explanation.h"
#include "tools/svefold/JSON.h"
#include "tools/svefold/SourceLines.h"
#include "tools/svefold/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace svefold {

static void printColoured(raw_ostream &OS, raw_ostream::Colors Colour,
                          const Twine &Text, size_t Indent) {
  printWrapped(WithColor(OS, Colour), Text, Indent);
}

/// A long path is cut to its file name, to leave room for the text.
static std::string place(StringRef File, unsigned Line) {
  return formatv("{0}:{1}", File.size() > 32 ? sys::path::filename(File) : File,
                 Line);
}

static void printVerdicts(ArrayRef<Verdict> Verdicts, raw_ostream &OS) {
  for (const Verdict &V : Verdicts) {
    const SourceLoop &L = V.source();
    std::string Where = L.Line ? place(sys::path::filename(L.File), L.Line)
                               : (V.Stock ? V.Stock : V.Folded)->Label;
    printColoured(OS, raw_ostream::MAGENTA, "  loop " + Where + ": " + V.text(),
                  6);
  }
}

static void printRemarks(ArrayRef<Remark> Remarks, SourceLines &Source,
                         raw_ostream &OS) {
  const Remark *Last = nullptr;
  for (const Remark &R : Remarks) {
    if (R.Line && (!Last || Last->Line != R.Line || Last->File != R.File))
      printColoured(OS, raw_ostream::CYAN,
                    "  " + place(R.File, R.Line) + "  " +
                        Source.line(R.File, R.Line).trim(),
                    4);
    Last = &R;
    printColoured(OS, R.Applied ? raw_ostream::GREEN : raw_ostream::YELLOW,
                  (R.Applied ? "      applied " : "      kept    ") + R.text(),
                  14);
  }
}

namespace {
/// One side of the listing: the count, then the code with each loop's figures.
struct Column {
  Column(StringRef Title, const AssemblyFunction &F, size_t Width);

  std::vector<std::string> Rows;
  /// The first row of each loop.
  StringMap<size_t> Starts;
};
} // namespace

Column::Column(StringRef Title, const AssemblyFunction &F, size_t Width) {
  auto Add = [&](StringRef Margin, const Twine &Text) {
    append_range(Rows, wrap(Margin + Text, Width, (Margin + "  ").str()));
  };
  Add("", Title + ": " +
              (F.Lines.empty() ? "not emitted"
                               : utostr(F.instructions()) + " instructions"));
  StringMap<const AssemblyLoop *> Loops;
  for (const AssemblyLoop &L : F.Loops)
    Loops[L.Label] = &L;
  for (const AssemblyLine &Line : F.Lines) {
    if (const AssemblyLoop *L = Loops.lookup(Line.Loop);
        L && Starts.try_emplace(Line.Loop, Rows.size()).second) {
      Add("+ ", formatv("loop: {0} instructions, {1} to memory",
                        L->Instructions, L->MemoryAccesses));
      Add("+ ", L->Cycles ? formatv("{0:F1} modelled cycles", *L->Cycles).str()
                          : "no cycles: " + L->WhyNoCycles);
    }
    // Registers lose their padding, as in Arm's manuals, so that most rows fit.
    Add(Line.IsLabel        ? ""
        : Line.Loop.empty() ? "  "
                            : "| ",
        join(split(join(split(Line.Text, "{ "), "{"), " }"), "}"));
  }
}

static void printSideBySide(const FunctionExplanation &F,
                            ArrayRef<Verdict> Verdicts, raw_ostream &OS) {
  size_t Width = std::min<size_t>((outputWidth() - 1) / 2, 56);
  Column Left("stock", F.Stock, Width), Right("SVEFold", F.Folded, Width);
  size_t LeftAt = 0, RightAt = 0;
  auto PrintCell = [&](StringRef Cell, bool IsTitle) {
    if (IsTitle)
      WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true) << Cell;
    else if (Cell.starts_with("+"))
      WithColor(OS, raw_ostream::MAGENTA) << Cell;
    else
      OS << Cell;
  };
  auto PrintUpTo = [&](size_t LeftEnd, size_t RightEnd) {
    while (LeftAt < LeftEnd || RightAt < RightEnd) {
      bool IsTitle = LeftAt == 0;
      std::string Old = LeftAt < LeftEnd ? Left.Rows[LeftAt++] : "";
      std::string New = RightAt < RightEnd ? Right.Rows[RightAt++] : "";
      PrintCell(Old, IsTitle);
      OS.indent(New.empty() ? 0 : Width + 1 - Old.size());
      PrintCell(New, IsTitle);
      OS << '\n';
    }
  };
  // Loops that are compared start on one row, unless their order differs.
  for (const Verdict &V : Verdicts)
    if (V.Stock && V.Folded && !V.Stock->IsElsewhere &&
        !V.Folded->IsElsewhere && Left.Starts[V.Stock->Label] >= LeftAt &&
        Right.Starts[V.Folded->Label] >= RightAt)
      PrintUpTo(Left.Starts[V.Stock->Label], Right.Starts[V.Folded->Label]);
  PrintUpTo(Left.Rows.size(), Right.Rows.size());
}

static bool hasSameCode(const FunctionExplanation &F) {
  // Labels are numbered by the function's place in the file.
  auto WithoutLabel = [](const AssemblyLine &Line) {
    return StringRef(Line.Text).split(".L").first;
  };
  return equal(map_range(F.Stock.Lines, WithoutLabel),
               map_range(F.Folded.Lines, WithoutLabel));
}

void print(const FileExplanation &File, bool AllRemarks, raw_ostream &OS) {
  printWrapped(OS,
               formatv("{0}  ({1}; cycles modelled for {2})", File.File,
                       join(File.Flags, " "), File.CPU),
               4);
  if (File.Functions.empty())
    printWrapped(OS << '\n', "No functions are emitted. Templates, inline and "
                             "static functions need a caller.");
  SourceLines Source;
  std::vector<std::string> Untouched;
  size_t Hidden = 0;
  std::vector<std::string> Names;
  for (const FunctionExplanation &F : File.Functions)
    Names.push_back(demangle(F.Symbol));
  Names = abbreviate(Names, 2 * outputWidth());
  for (auto [Name, F] : zip_equal(Names, File.Functions)) {
    std::vector<Remark> Shown;
    copy_if(F.Remarks, std::back_inserter(Shown),
            [&](const Remark &R) { return AllRemarks || !R.isRoutine(); });
    Hidden += F.Remarks.size() - Shown.size();
    if (File.Functions.size() > 1 && Shown.empty() && F.Obstacles.empty() &&
        hasSameCode(F)) {
      Untouched.push_back(Name);
      continue;
    }
    OS << '\n';
    printWrapped(WithColor(OS, raw_ostream::BLUE, /*Bold=*/true), Name, 4);
    std::vector<Verdict> Verdicts = judgeLoops(F.Stock, F.Folded);
    printVerdicts(Verdicts, OS);
    for (const std::string &Obstacle : F.Obstacles)
      printColoured(OS, raw_ostream::YELLOW, "  " + Obstacle, 6);
    printRemarks(Shown, Source, OS);
    OS << '\n';
    printSideBySide(F, Verdicts, OS);
  }
  if (!Untouched.empty())
    OS << "\nUnchanged:\n";
  for (const std::string &Name : Untouched)
    printWrapped(OS, "  " + Name, 4);
  if (Hidden)
    printWrapped(OS << '\n',
                 formatv("--all-remarks shows {0} routine {1}.", Hidden,
                         Hidden == 1 ? "remark" : "remarks"));
}

static json::Value toJSON(const Verdict &V) {
  auto Side = [&](const std::optional<AssemblyLoop> &L, double Iterations) {
    if (!L)
      return json::Value(nullptr);
    return json::Value(json::Object{
        {"label", L->Label},
        {"iterations", Iterations ? std::optional(Iterations) : std::nullopt},
        {"cycles",
         V.cycles() ? std::optional(*L->Cycles * Iterations) : std::nullopt}});
  };
  return json::Object{{"file", asUTF8(V.source().File)},
                      {"line", V.source().Line},
                      {"text", V.text()},
                      {"stock", Side(V.Stock, V.StockIterations)},
                      {"svefold", Side(V.Folded, V.FoldedIterations)}};
}

static json::Value toJSON(const AssemblyFunction &F) {
  if (F.Lines.empty())
    return nullptr;
  json::Array Lines, Loops;
  for (const AssemblyLine &Line : F.Lines)
    Lines.push_back(asUTF8(Line.Text));
  for (const AssemblyLoop &L : F.Loops)
    if (!L.IsElsewhere)
      Loops.push_back(json::Object{{"label", L.Label},
                                   {"instructions", L.Instructions},
                                   {"memory_accesses", L.MemoryAccesses},
                                   {"cycles", L.Cycles}});
  return json::Object{{"instructions", F.instructions()},
                      {"loops", std::move(Loops)},
                      {"assembly", std::move(Lines)}};
}

json::Value toJSON(const FileExplanation &File) {
  SourceLines Source;
  json::Array Functions;
  for (const FunctionExplanation &F : File.Functions) {
    json::Array Applied, Kept, Verdicts;
    for (const Verdict &V : judgeLoops(F.Stock, F.Folded))
      Verdicts.push_back(toJSON(V));
    for (const Remark &R : F.Remarks)
      (R.Applied ? Applied : Kept)
          .push_back(json::Object{
              {"file", asUTF8(R.File)},
              {"line", R.Line},
              {"source", asUTF8(Source.line(R.File, R.Line).trim())},
              {"name", R.Name},
              {"message", asUTF8(R.Message)}});
    Functions.push_back(
        json::Object{{"name", asUTF8(demangle(F.Symbol))},
                     {"symbol", asUTF8(F.Symbol)},
                     {"verdicts", std::move(Verdicts)},
                     {"obstacles", json::Array(map_range(F.Obstacles, asUTF8))},
                     {"applied", std::move(Applied)},
                     {"kept", std::move(Kept)},
                     {"stock", toJSON(F.Stock)},
                     {"svefold", toJSON(F.Folded)}});
  }
  return json::Object{{"file", asUTF8(File.File)},
                      {"flags", json::Array(map_range(File.Flags, asUTF8))},
                      {"cpu", File.CPU},
                      {"functions", std::move(Functions)}};
}

} // namespace svefold
