#include "tools/svefold/AcleNames.h"
#include "tools/svefold/Workspace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/AArch64TargetParser.h"

using namespace llvm;

namespace svefold {

/// Compiles \p Lines, which follow the header, with every vector extension on.
static Expected<Captured> runClang(const Workspace &Work,
                                   ArrayRef<std::string> Lines,
                                   CommandLine Arguments) {
  std::string Source = Work.path("calls.c");
  if (Error Failure = writeToOutput(Source, [&](raw_ostream &OS) {
        OS << "#include <arm_sve.h>\n#line 1\n" << join(Lines, "\n") << '\n';
        return Error::success();
      }))
    return Failure;
  std::string Architecture = "-march=armv9.5-a";
  for (const AArch64::ExtensionInfo &E : AArch64::Extensions)
    if (StringRef Name = E.UserVisibleName;
        Name.contains("sve") || Name.starts_with("sme") ||
        Name.ends_with("mm") || Name.starts_with("fp8"))
      Architecture += "+" + Name.str();
  append_values(Arguments, Architecture, "-ffreestanding", "-w",
                "-ferror-limit=0", Source);
  auto Command = clangCommand(Compiler::Stock, Language::C, Arguments);
  if (!Command)
    return Command.takeError();
  return capture(*Command);
}

/// Adds a function for each way to call \p Declaration that may be valid. The
/// header says neither which values an immediate takes, nor in which mode.
static void addCallers(StringRef Name, StringRef Declaration,
                       std::vector<std::string> &Lines) {
  StringRef Types = Declaration.split('(').second.split(')').first;
  for (StringRef Immediate : {"0", "1", "90"})
    for (StringRef Mode : {"", "__arm_streaming"}) {
      std::vector<std::string> Parameters = {"int unused"}, Arguments;
      for (StringRef Type : split(Types, ", ")) {
        // Only the casts name their parameter.
        Type.consume_back(" op");
        std::string Variable = "a" + utostr(Arguments.size());
        if (Type == "uint64_t" || Type.starts_with("enum ")) {
          Arguments.emplace_back(Immediate);
        } else if (Type != "void" && !Type.empty()) {
          Parameters.push_back(Type.str() + " " + Variable);
          Arguments.push_back(Variable);
        }
      }
      Lines.push_back(formatv("void f{0}({1}) {2} {{ {3}({4}); }", Lines.size(),
                              join(Parameters, ", "), Mode, Name,
                              join(Arguments, ", ")));
    }
}

Expected<std::optional<std::set<std::string>>>
intrinsicsBehind(StringRef Name) {
  auto Work = Workspace::create();
  if (!Work)
    return Work.takeError();
  Expected<Captured> Header = runClang(**Work, {}, {"-E", "-dD"});
  if (!Header)
    return Header.takeError();
  // A few names are macros for others.
  if (StringRef Alias = StringRef(Header->Output)
                            .split(("#define " + Name + " ").str())
                            .second;
      !Alias.empty())
    Name = Alias.split('\n').first;
  std::vector<std::string> Callers;
  for (StringRef Line : split(Header->Output, '\n'))
    if (Line.ends_with(");") &&
        Line.split('(').first.rsplit(' ').second == Name)
      addCallers(Name, Line, Callers);
  if (Callers.empty())
    return std::nullopt;

  // Some errors show only once those of an earlier phase are gone.
  std::string Bitcode = (*Work)->path("calls.bc");
  while (true) {
    Expected<Captured> Result =
        runClang(**Work, Callers, {"-c", "-emit-llvm", "-o", Bitcode});
    if (!Result)
      return Result.takeError();
    if (Result->Status == 0)
      break;
    bool Dropped = false;
    for (StringRef Message : split(Result->Output, "calls.c:"))
      if (size_t Line;
          !Message.consumeInteger(10, Line) && Line - 1 < Callers.size())
        Dropped |= !std::exchange(Callers[Line - 1], "").empty();
    if (!Dropped || all_of(Callers, [](StringRef C) { return C.empty(); }))
      return createStringError("clang cannot compile a call of " + Name);
  }

  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Bitcode, Problem, Context);
  if (!M)
    return createStringError(Problem.getMessage());
  std::set<std::string> Called;
  for (const Function &F : *M)
    if (F.getIntrinsicID())
      Called.emplace(Intrinsic::getBaseName(F.getIntrinsicID()));
  return Called;
}

} // namespace svefold
