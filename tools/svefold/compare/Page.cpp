// The comparison as one HTML page, with no scripts and nothing to fetch.

#include "tools/svefold/SourceLines.h"
#include "tools/svefold/Text.h"
#include "tools/svefold/compare/Comparison.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace svefold {

/// These keep the page of a large program quick to open.
static constexpr size_t MaxCharted = 12, MaxDetailed = 100, MaxListed = 3000;
/// Only the heading of a function's code has its whole name.
static constexpr size_t NameWidth = 100;

static constexpr char Head[] = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --line: #8884; --hot: #f9a82533 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
h1, summary, th, p { overflow-wrap: anywhere }
h1 { font-size: 1.5rem } h2 { font-size: 1.15rem; margin-top: 2rem } h3 { font-size: 1rem; margin: 1rem 0 .3rem }
pre, code, tbody th { font: 13px/1.4 ui-monospace, monospace }
pre, .wide { overflow-x: auto; margin: 0 }
table { border-collapse: collapse; width: 100% }
th, td { padding: .2rem .6rem; text-align: right; border-bottom: 1px solid var(--line) }
thead th, td { white-space: nowrap; font-variant-numeric: tabular-nums }
tbody th, tfoot th, .name { text-align: left; min-width: 9rem } tfoot { font-weight: bold }
svg { width: 100%; max-width: 56rem; font-size: 12px } text { fill: currentColor }
.build0 { fill: #8d99a6 } .build1 { fill: #1e88e5 } .build2 { fill: #fb8c00 } .build3 { fill: #ab47bc }
.faster { color: #2e9e44 } .slower { color: #e53935 } small, .cold { opacity: .6 } .hot { background: var(--hot) }
details { border-top: 1px solid var(--line); padding: .5rem 0 } summary { cursor: pointer }
.builds { display: flex; flex-wrap: wrap; gap: 0 1rem } .builds > div { flex: 1 1 22rem; min-width: 0 }
</style>
)";

static std::string escaped(StringRef Bytes) {
  std::string Text;
  raw_string_ostream Stream(Text);
  printHTMLEscaped(asUTF8(Bytes), Stream);
  return Text;
}

static std::string gainCell(std::optional<double> Gain) {
  StringRef Class = Gain.value_or(1) >= 1.05   ? "faster"
                    : Gain.value_or(1) <= 0.95 ? "slower"
                                               : "level";
  return formatv("<span class=\"{0}\">{1}</span>", Class, formatGain(Gain));
}

static std::string count(std::optional<uint64_t> Number) {
  return Number ? withCommas(*Number) : "-";
}

namespace {
class PageWriter {
public:
  PageWriter(const Comparison &C, const StringMap<std::set<Remark>> &Remarks,
             Core &Model, raw_ostream &OS)
      : C(C), Remarks(Remarks), Model(Model), OS(OS) {}
  void write();

private:
  using Row = Comparison::Row;
  bool hasDetails(size_t Index) const;
  void chart();
  void table();
  void source(const Row &R);
  void rewrites(const Row &R);
  void assembly(ArrayRef<Profile::Piece> Pieces);

  const Comparison &C;
  const StringMap<std::set<Remark>> &Remarks;
  Core &Model;
  raw_ostream &OS;
  SourceLines Lines;
  DenseMap<const Image *, std::unique_ptr<DWARFContext>> DebugInfo;
};
} // namespace

bool PageWriter::hasDetails(size_t Index) const {
  return Index < MaxDetailed && Index < C.Rows.size() &&
         C.Rows[Index].Name.front() != '[';
}

void PageWriter::chart() {
  constexpr unsigned Bar = 15, Left = 60, Longest = 620, Title = 24;
  uint64_t Most = 1;
  for (const Row &R : C.Rows)
    for (const Figures &F : R.Costs)
      Most = std::max(Most, F.Cycles.value_or(0));
  // A bar of under a pixel shows nothing.
  auto Shown = ArrayRef(C.Rows).take_front(MaxCharted).take_while([&](auto &R) {
    return any_of(R.Costs, [&](const Figures &F) {
      return F.Cycles.value_or(Most) >= Most / 200;
    });
  });
  OS << formatv("<h2>Modelled cycles</h2>\n<svg role=\"img\" aria-label=\"Bar "
                "chart of the table below\" viewBox=\"0 0 800 {0}\">\n",
                Shown.size() * (Title + Bar * C.Builds.size()) + 4);
  unsigned Y = 0;
  for (auto [Name, R] : zip_first(shortNames(Shown, NameWidth), Shown)) {
    OS << formatv("<text y=\"{0}\" font-weight=\"bold\">{1}</text>\n",
                  (Y += Title) - 5, escaped(wrap(Name, NameWidth, "").front()));
    for (auto [Index, F] : enumerate(R.Costs)) {
      double Width = double(F.Cycles.value_or(0)) / Most * Longest;
      OS << formatv("<text y=\"{0}\">{1}</text><rect class=\"build{2}\" "
                    "x=\"{3}\" y=\"{4}\" width=\"{5:F1}\" height=\"{6}\"/>"
                    "<text x=\"{7:F1}\" y=\"{0}\">{8}</text>\n",
                    Y + Bar - 4, C.Builds[Index].Label,
                    std::min<size_t>(Index, 3), Left, Y, Width, Bar - 2,
                    Left + Width + 5, count(F.Cycles));
      Y += Bar;
    }
  }
  OS << "</svg>\n";
}

void PageWriter::table() {
  OS << "<h2>Functions</h2>\n<div class=\"wide\"><table><thead><tr><th></th>"
        "<th></th>";
  for (StringRef Title : {"modelled cycles", "instructions", "code bytes"})
    OS << formatv("<th colspan=\"{0}\">{1}</th>", C.Builds.size(), Title);
  OS << "</tr>\n<tr><th class=\"name\">function</th><th>gain</th>";
  for (int Group = 0; Group < 3; ++Group)
    for (const Comparison::Build &B : C.Builds)
      OS << "<th>" << B.Label << "</th>";
  OS << "</tr></thead><tbody>\n";
  std::vector<std::string> Names = shortNames(C.Rows, NameWidth);
  Names.push_back(C.Total.Name);
  auto Print = [&](const Row &R, size_t Index) {
    std::string Name = escaped(Names[Index]);
    OS << "<tr><th>"
       << (hasDetails(Index)
               ? formatv("<a href=\"#f{0}\">{1}</a>", Index, Name).str()
               : Name)
       << "</th><td>" << gainCell(R.gainOver(Comparison::Stock)) << "</td>";
    for (const Figures &F : R.Costs)
      OS << "<td>" << count(F.Cycles) << "</td>";
    for (const Figures &F : R.Costs)
      OS << "<td>" << count(F.Instructions) << "</td>";
    for (const Figures &F : R.Costs)
      OS << "<td>" << (F.Bytes ? count(F.Bytes) : "-") << "</td>";
    OS << "</tr>\n";
  };
  for (auto [Index, R] : enumerate(C.Rows))
    Print(R, Index);
  OS << "</tbody><tfoot>";
  Print(C.Total, C.Rows.size());
  OS << "</tfoot></table></div>\n";
}

/// Shows the lines around those that the function has code for, in the callees
/// that were inlined too.
void PageWriter::source(const Row &R) {
  using Kind = DILineInfoSpecifier::FileLineInfoKind;
  std::map<std::string, std::set<unsigned>> Wanted;
  for (size_t Build : {Comparison::Stock, Comparison::Folded})
    for (const Profile::Piece &P : R.Pieces[Build]) {
      std::unique_ptr<DWARFContext> &Info = DebugInfo[P.File];
      if (!Info)
        Info = DWARFContext::create(P.File->object());
      for (size_t At = 0; At < std::min(P.Code->Words.size(), MaxListed);
           ++At) {
        DIInliningInfo Frames = Info->getInliningInfoForAddress(
            {P.Code->Address + 4 * At}, Kind::AbsoluteFilePath);
        for (unsigned Depth = 0; Depth < Frames.getNumberOfFrames(); ++Depth) {
          const DILineInfo &Frame = Frames.getFrame(Depth);
          if (!Frame.Line || StringRef(Frame.FileName).starts_with("/usr/"))
            continue;
          constexpr unsigned Context = 3;
          for (unsigned Line = std::max(Frame.Line, Context + 1) - Context;
               Line <= Frame.Line + 1; ++Line)
            Wanted[Frame.FileName].insert(Line);
        }
      }
    }
  for (const auto &[File, Numbers] : Wanted) {
    if (!Lines.has(File))
      continue;
    OS << "<h3>Source <small>" << escaped(File) << "</small></h3><pre>";
    unsigned Last = *Numbers.begin();
    for (unsigned Line : Numbers) {
      if (Line > std::exchange(Last, Line) + 1)
        OS << "<span class=\"cold\">  ...</span>\n";
      OS << formatv("<span class=\"cold\">{0,5}</span>  {1}\n", Line,
                    escaped(Lines.line(File, Line)));
    }
    OS << "</pre>\n";
  }
}

void PageWriter::rewrites(const Row &R) {
  std::string Items;
  for (const Remark &Each : Remarks.lookup(R.Name))
    if (!Each.isRoutine())
      Items += formatv("<li><small>{0}:{1}</small> {2} <code>{3}</code></li>\n",
                       escaped(Each.File), Each.Line,
                       Each.Applied ? "applied" : "kept", escaped(Each.text()));
  if (!Items.empty())
    OS << "<h3>Rewrites</h3><ul>" << Items << "</ul>\n";
}

void PageWriter::assembly(ArrayRef<Profile::Piece> Pieces) {
  uint64_t Most = 0;
  for (const Profile::Piece &P : Pieces)
    for (uint64_t Runs : P.Runs)
      Most = std::max(Most, Runs);
  OS << "<pre>" << (Pieces.empty() ? "Inlined or not emitted." : "");
  for (const Profile::Piece &P : Pieces) {
    if (Pieces.size() > 1)
      OS << escaped(P.Code->Symbol) << ":\n";
    for (auto [Index, Word] : enumerate(P.Code->Words.take_front(MaxListed))) {
      uint64_t Runs = P.Runs.empty() ? 0 : P.Runs[Index];
      uint64_t Address = P.Code->Address + 4 * Index;
      std::string Text = Model.disassemble(Word, Address);
      auto [Mnemonic, Operands] = StringRef(Text).split('\t');
      OS << formatv("<span class=\"{0}\">{1,11}  {2:x-}  {3} {4}</span>\n",
                    !Runs                         ? "cold"
                    : Runs > 1 && Runs > Most / 2 ? "hot"
                                                  : "warm",
                    Runs ? withCommas(Runs) : "", Address,
                    escaped(formatv("{0,-7}", Mnemonic).str()),
                    escaped(Operands));
    }
    if (P.Code->Words.size() > MaxListed)
      OS << formatv("{0} more instructions\n",
                    P.Code->Words.size() - MaxListed);
  }
  OS << "</pre>";
}

void PageWriter::write() {
  std::string Title = escaped(join(C.Files, " "));
  OS << Head << "<title>svefold compare " << Title << "</title></head><body>\n"
     << "<h1>" << Title << ": " << gainCell(C.Total.gainOver(Comparison::Stock))
     << " in all</h1>\n<p>" << escaped(join(C.notes(), " ")) << "</p>\n";
  if (!C.Flags.empty())
    OS << "<p>Flags: <code>" << escaped(join(C.Flags, " ")) << "</code></p>\n";
  for (const Comparison::Build &B : C.Builds)
    if (!B.Origin.empty())
      OS << "<p>" << B.Label << ": <code>" << escaped(B.Origin)
         << "</code></p>\n";
  chart();
  table();
  OS << "<h2>Code</h2>\n";
  bool First = true;
  for (auto [Index, R] : enumerate(C.Rows)) {
    if (!hasDetails(Index))
      continue;
    // A link to a place inside a closed section opens it.
    OS << formatv("<details{0}><summary><code>{1}</code> {2}</summary><div "
                  "id=\"f{3}\">\n",
                  std::exchange(First, false) ? " open" : "", escaped(R.Name),
                  gainCell(R.gainOver(Comparison::Stock)), Index);
    source(R);
    rewrites(R);
    OS << "<div class=\"builds\">";
    for (auto [Build, B] : enumerate(C.Builds)) {
      OS << "<div><h3>" << B.Label
         << " <small>times run, address, instruction</small></h3>";
      assembly(R.Pieces[Build]);
      OS << "</div>\n";
    }
    OS << "</div></div></details>\n";
  }
  OS << "</body></html>\n";
}

void printPage(const Comparison &C, const StringMap<std::set<Remark>> &Remarks,
               Core &Model, raw_ostream &OS) {
  PageWriter(C, Remarks, Model, OS).write();
}

} // namespace svefold
