#include "tools/svefold/Explanation.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace svefold {
namespace {

class SourceLines {
public:
  /// The text of the line that \p R is about, if its file can be read.
  StringRef of(const Remark &R) {
    auto [Entry, IsNew] = Buffers.try_emplace(R.File, 0);
    if (std::string Found; IsNew)
      Entry->second = Sources.AddIncludeFile(R.File, SMLoc(), Found);
    if (!Entry->second || !R.Line)
      return "";
    SMLoc Start = Sources.FindLocForLineAndColumn(Entry->second, R.Line, 1);
    if (!Start.isValid())
      return "";
    return StringRef(Start.getPointer(), strcspn(Start.getPointer(), "\n"))
        .trim();
  }

private:
  SourceMgr Sources;
  StringMap<unsigned> Buffers;
};

} // namespace

static void printRemarks(const std::set<Remark> &Remarks, SourceLines &Source,
                         raw_ostream &OS) {
  const Remark *Last = nullptr;
  for (const Remark &R : Remarks) {
    if (R.Line && (!Last || Last->Line != R.Line || Last->File != R.File)) {
      WithColor(OS, raw_ostream::CYAN) << "  " << R.File << ':' << R.Line;
      OS << "  " << Source.of(R) << '\n';
    }
    Last = &R;
    WithColor(OS, R.Applied ? raw_ostream::GREEN : raw_ostream::YELLOW)
        << (R.Applied ? "      applied " : "      kept    ");
    if (R.Applied && !StringRef(R.Message).contains(R.Name))
      OS << R.Name << (R.Message.empty() ? "" : ": ");
    OS << R.Message << '\n';
  }
}

/// One side of the listing: the count, each loop's figures, then the code.
static std::vector<std::string> column(StringRef Title,
                                       const AssemblyFunction &F) {
  if (F.Lines.empty())
    return {formatv("{0}: not emitted", Title)};
  std::vector<std::string> Rows = {
      formatv("{0}: {1} instructions", Title, F.instructions())};
  StringMap<const AssemblyLoop *> Unlisted;
  for (const AssemblyLoop &L : F.Loops)
    Unlisted[L.Label] = &L;
  for (const AssemblyLine &Line : F.Lines) {
    if (const AssemblyLoop *L = Unlisted.lookup(Line.Loop)) {
      Rows.push_back(formatv("+ loop: {0} instructions, {1} to memory",
                             L->Instructions, L->MemoryAccesses));
      if (L->Cycles)
        Rows.push_back(formatv("+ {0:F1} modelled cycles", *L->Cycles));
      Unlisted.erase(Line.Loop);
    }
    StringRef Margin = Line.IsLabel ? "" : Line.Loop.empty() ? "  " : "| ";
    Rows.push_back((Margin + Line.Text).str());
  }
  return Rows;
}

static void printSideBySide(const FunctionExplanation &F, raw_ostream &OS) {
  std::vector<std::string> Left = column("stock", F.Stock);
  std::vector<std::string> Right = column("SVEFold", F.Folded);
  size_t Width = 0;
  for (const std::string &Row : Left)
    Width = std::max(Width, Row.size() + 3);
  Left.resize(std::max(Left.size(), Right.size()));
  Right.resize(Left.size());
  for (auto [Index, Old, New] : enumerate(Left, Right)) {
    auto Print = [&, IsTitle = Index == 0](StringRef Cell) {
      WithColor(OS,
                Cell.starts_with("+") ? raw_ostream::MAGENTA
                                      : raw_ostream::SAVEDCOLOR,
                IsTitle)
          << Cell;
    };
    OS << "  ";
    Print(Old);
    OS.indent(New.empty() ? 0 : Width - Old.size());
    Print(New);
    OS << '\n';
  }
}

static bool isUntouched(const FunctionExplanation &F) {
  // Labels are numbered by the function's place in the file.
  auto WithoutLabel = [](const AssemblyLine &Line) {
    return StringRef(Line.Text).split(".L").first;
  };
  return F.Remarks.empty() && equal(map_range(F.Stock.Lines, WithoutLabel),
                                    map_range(F.Folded.Lines, WithoutLabel));
}

void print(const FileExplanation &File, raw_ostream &OS) {
  OS << formatv("{0}  ({1}; cycles an iteration modelled for {2})\n", File.File,
                join(File.Flags, " "), File.CPU);
  SourceLines Source;
  std::vector<std::string> Untouched;
  for (const FunctionExplanation &F : File.Functions) {
    if (File.Functions.size() > 1 && isUntouched(F)) {
      Untouched.push_back(demangle(F.Symbol));
      continue;
    }
    OS << '\n';
    WithColor(OS, raw_ostream::BLUE, /*Bold=*/true) << demangle(F.Symbol);
    OS << '\n';
    printRemarks(F.Remarks, Source, OS);
    OS << '\n';
    printSideBySide(F, OS);
  }
  if (!Untouched.empty())
    OS << "\nUnchanged:\n  " << join(Untouched, "\n  ") << '\n';
}

/// Sources need not be UTF-8, but JSON must.
static json::Value text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

static json::Value toJSON(const AssemblyFunction &F) {
  if (F.Lines.empty())
    return nullptr;
  json::Array Lines, Loops;
  for (const AssemblyLine &Line : F.Lines)
    Lines.push_back(text(Line.Text));
  for (const AssemblyLoop &L : F.Loops)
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
    json::Array Applied, Kept;
    for (const Remark &R : F.Remarks)
      (R.Applied ? Applied : Kept)
          .push_back(json::Object{{"file", text(R.File)},
                                  {"line", R.Line},
                                  {"source", text(Source.of(R))},
                                  {"name", R.Name},
                                  {"message", text(R.Message)}});
    Functions.push_back(json::Object{{"name", text(demangle(F.Symbol))},
                                     {"symbol", text(F.Symbol)},
                                     {"applied", std::move(Applied)},
                                     {"kept", std::move(Kept)},
                                     {"stock", toJSON(F.Stock)},
                                     {"svefold", toJSON(F.Folded)}});
  }
  return json::Object{{"file", text(File.File)},
                      {"flags", json::Array(map_range(File.Flags, text))},
                      {"cpu", File.CPU},
                      {"functions", std::move(Functions)}};
}

} // namespace svefold
