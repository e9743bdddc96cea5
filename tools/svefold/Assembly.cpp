#include "tools/svefold/Assembly.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace svefold {

unsigned AssemblyFunction::instructions() const {
  return count_if(Lines, [](const AssemblyLine &L) { return !L.IsLabel; });
}

static StringRef wordAfter(StringRef Text, StringRef Marker) {
  return Text.split(Marker).second.take_until(isSpace);
}

/// The back end's comments name each block's loop.
static AssemblyFunction parseFunction(StringRef Name, StringRef Body) {
  AssemblyFunction F{Name.str()};
  StringSet<> Innermost;
  std::string Loop;
  for (StringRef Line : split(Body, '\n')) {
    auto [Code, Comment] = Line.split("//");
    Code = Code.trim();
    bool IsBlockLabel = Code.starts_with(".LBB") && Code.ends_with(":");
    if (IsBlockLabel || Comment.starts_with(" %bb."))
      Loop.clear();
    if (IsBlockLabel) {
      F.Lines.push_back({Code.str(), true});
    } else if (!Code.empty() && !Code.starts_with(".") &&
               !Code.ends_with(":")) {
      F.Lines.push_back({Code.str(), false, Loop});
      replace(F.Lines.back().Text, '\t', ' ');
    }
    if (Comment.contains("This Inner Loop Header") && !F.Lines.empty()) {
      Loop = StringRef(F.Lines.back().Text).drop_back();
      Innermost.insert(Loop);
    } else if (Comment.contains("in Loop: Header=")) {
      Loop = (".L" + wordAfter(Comment, "Header=")).str();
    }
  }

  MapVector<StringRef, AssemblyLoop> Loops;
  for (AssemblyLine &Line : F.Lines) {
    if (!Innermost.contains(Line.Loop)) {
      Line.Loop.clear();
      continue;
    }
    AssemblyLoop &L = Loops[Line.Loop];
    StringRef Text = Line.Text;
    L.Label = Line.Loop;
    ++L.Instructions;
    L.MemoryAccesses += Text.starts_with("ld") || Text.starts_with("st");
  }
  append_range(F.Loops, make_second_range(Loops));
  return F;
}

std::vector<AssemblyFunction> parseAssembly(StringRef Text) {
  constexpr StringLiteral Begin = "// -- Begin function ";
  std::vector<AssemblyFunction> Functions;
  while (!(Text = Text.split(Begin).second).empty()) {
    auto [Name, Rest] = Text.split('\n');
    Functions.push_back(
        parseFunction(Name, Rest.split("// -- End function").first));
  }
  return Functions;
}

Error modelLoops(MutableArrayRef<AssemblyFunction> Functions, StringRef CPU,
                 const Workspace &Work) {
  constexpr unsigned Iterations = 100;
  Expected<std::string> MCA = findLLVMTool("llvm-mca", "llvm");
  if (!MCA)
    return MCA.takeError();

  // One run for all loops, each a region named by its label.
  StringMap<std::string> Bodies;
  for (const AssemblyFunction &F : Functions)
    for (const AssemblyLine &Line : F.Lines)
      if (!Line.Loop.empty())
        Bodies[Line.Loop] += Line.Text + "\n";
  if (Bodies.empty())
    return Error::success();
  std::string Input = Work.path("loops.s");
  if (Error Failure = writeToOutput(Input, [&](raw_ostream &OS) {
        for (const auto &[Label, Body] : Bodies)
          OS << "# LLVM-MCA-BEGIN " << Label << '\n'
             << Body << "# LLVM-MCA-END\n";
        return Error::success();
      }))
    return Failure;
  Expected<Captured> Report =
      capture({*MCA, "-mtriple=aarch64", ("-mcpu=" + CPU).str(), "-mattr=+all",
               "-iterations=" + utostr(Iterations), "-all-views=false",
               "-summary-view", "-skip-unsupported-instructions=any", Input});
  if (!Report)
    return Report.takeError();

  StringMap<double> Cycles;
  for (StringRef Region : split(Report->Output, "Code Region - ")) {
    StringRef Figure = Region.split("Total Cycles:").second.ltrim();
    if (unsigned Total; !Figure.consumeInteger(10, Total))
      Cycles[Region.take_until(isSpace)] = double(Total) / Iterations;
  }
  for (AssemblyFunction &F : Functions)
    for (AssemblyLoop &L : F.Loops)
      if (auto Found = Cycles.find(L.Label); Found != Cycles.end())
        L.Cycles = Found->second;
  return Error::success();
}

} // namespace svefold
