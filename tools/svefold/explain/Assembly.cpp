#include "tools/svefold/explain/Assembly.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace svefold {

unsigned AssemblyFunction::instructions() const {
  return count_if(Lines, [](const AssemblyLine &L) { return !L.IsLabel; });
}

static StringRef wordAfter(StringRef Text, StringRef Marker) {
  return Text.split(Marker).second.take_until(isSpace);
}

/// The back end's comments name each block's loop.
static AssemblyFunction parseFunction(StringRef Name, StringRef Body,
                                      ArrayRef<SourceLoop> Labelled) {
  AssemblyFunction F{Name.str()};
  StringSet<> Innermost;
  StringMap<size_t> SourceOf;
  std::string Loop;
  std::optional<size_t> Source;
  for (StringRef Line : split(Body, '\n')) {
    auto [Code, Comment] = Line.split("//");
    Code = Code.trim();
    bool IsBlockLabel = Code.starts_with(".LBB") && Code.ends_with(":");
    if (IsBlockLabel || Comment.starts_with(" %bb.")) {
      Loop.clear();
      Source = loopOfBlock(Comment.rsplit('%').second);
    }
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
    if (Source && *Source < Labelled.size())
      SourceOf.try_emplace(Loop, *Source);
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
  for (auto &[Label, L] : Loops) {
    if (auto Found = SourceOf.find(Label); Found != SourceOf.end())
      L.Source = Labelled[Found->second];
    F.Loops.push_back(L);
  }
  return F;
}

std::vector<AssemblyFunction> parseAssembly(StringRef Text,
                                            ArrayRef<SourceLoop> Labelled) {
  constexpr StringLiteral Begin = "// -- Begin function ";
  std::vector<AssemblyFunction> Functions;
  while (!(Text = Text.split(Begin).second).empty()) {
    auto [Name, Rest] = Text.split('\n');
    Functions.push_back(
        parseFunction(Name, Rest.split("// -- End function").first, Labelled));
  }
  return Functions;
}

void modelLoops(AssemblyFunction &F, Core &Model) {
  StringMap<std::vector<StringRef>> Bodies;
  for (const AssemblyLine &Line : F.Lines)
    Bodies[Line.Loop].push_back(Line.Text);
  for (AssemblyLoop &L : F.Loops) {
    std::vector<Core::Instruction> Body;
    for (StringRef Text : Bodies[L.Label]) {
      StringRef Mnemonic = Text.split(' ').first;
      if (Mnemonic == "bl" || Mnemonic.starts_with("blr"))
        L.WhyNoCycles = "it calls a function";
      else if (!Body.emplace_back(Model.parse(Text)))
        L.WhyNoCycles = ("the model lacks " + Mnemonic).str();
    }
    if (L.WhyNoCycles.empty())
      L.Cycles = Model.cyclesOfLoop(Body);
  }
}

} // namespace svefold
