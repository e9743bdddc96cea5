#include "tools/svefold/Explanation.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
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

/// Breaks the rows that are wider than \p Limit, after a comma if there is one.
static std::vector<std::string> wrap(std::vector<std::string> Rows,
                                     size_t Limit) {
  std::vector<std::string> Wrapped;
  for (std::string &Row : Rows) {
    while (Row.size() > Limit) {
      size_t Comma = Row.rfind(", ", Limit - 1);
      size_t End = Comma == std::string::npos ? Limit : Comma + 1;
      Wrapped.push_back(Row.substr(0, End));
      StringRef Margin = Row[0] == '|'   ? "|   "
                         : Row[0] == '+' ? "+   "
                                         : "    ";
      Row = (Margin + StringRef(Row).substr(End).ltrim()).str();
    }
    Wrapped.push_back(Row);
  }
  return Wrapped;
}

static void printSideBySide(const FunctionExplanation &F, raw_ostream &OS) {
  // Outside a terminal, only long symbols need a limit.
  unsigned Columns = sys::Process::StandardOutColumns();
  size_t Limit = (std::max(Columns ? Columns : 160, 40u) - 4) / 2;
  std::vector<std::string> Left = wrap(column("stock", F.Stock), Limit);
  std::vector<std::string> Right = wrap(column("SVEFold", F.Folded), Limit);
  size_t Width = 0;
  for (const std::string &Row : Left)
    Width = std::max(Width, Row.size() + 2);
  Left.resize(std::max(Left.size(), Right.size()));
  Right.resize(Left.size());
  for (auto [Index, Old, New] : enumerate(Left, Right)) {
    auto Print = [&, IsTitle = Index == 0](StringRef Cell) {
      if (IsTitle)
        WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true) << Cell;
      else if (Cell.starts_with("+"))
        WithColor(OS, raw_ostream::MAGENTA) << Cell;
      else
        OS << Cell;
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
  if (File.Functions.empty())
    OS << "\nNo functions are emitted. Templates, inline and static functions "
          "need a caller.\n";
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
