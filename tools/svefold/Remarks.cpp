#include "tools/svefold/Remarks.h"
#include "tools/svefold/Workspace.h"
#include "llvm/Remarks/Remark.h"
#include "llvm/Remarks/RemarkParser.h"

using namespace llvm;

namespace svefold {

std::string Remark::text() const {
  if (!Applied || StringRef(Message).contains(Name))
    return Message;
  return Name + (Message.empty() ? "" : ": ") + Message;
}

CommandLine remarkFlags(StringRef Path) {
  // The YAML reader does not undo escapes in paths. Under any other compilation
  // folder, paths lose the part that they share with it.
  return {"-fsave-optimization-record=bitstream",
          "-mllvm",
          "-remarks-section=false",
          "-fdebug-compilation-dir=.",
          ("-foptimization-record-file=" + Path).str(),
          "-foptimization-record-passes=^(svefold.*|inline)$"};
}

Expected<StringMap<std::set<Remark>>> readRemarks(StringRef Path) {
  std::string Record;
  if (Error Failure = readFile(Path).moveInto(Record))
    return Failure;
  StringMap<std::set<Remark>> ByFunction;
  if (Record.empty())
    return ByFunction;
  auto Parser = remarks::createRemarkParser(remarks::Format::Bitstream, Record);
  if (!Parser)
    return Parser.takeError();
  while (true) {
    std::unique_ptr<remarks::Remark> Next;
    if (Error Stop = (*Parser)->next().moveInto(Next)) {
      if (!Stop.isA<remarks::EndOfFileError>())
        return Stop;
      consumeError(std::move(Stop));
      return ByFunction;
    }
    std::set<Remark> &Own = ByFunction[Next->FunctionName];
    bool Applied = Next->RemarkType == remarks::Type::Passed;
    if (Next->PassName != "inline") {
      Own.insert({Next->Loc ? Next->Loc->SourceFilePath.str() : "",
                  Next->Loc ? Next->Loc->SourceLine : 0, Applied,
                  Next->RemarkName.str(), Next->getArgsAsMsg()});
      continue;
    }
    // What a callee missed may yet apply in its caller.
    for (const remarks::Argument &Argument : Next->Args)
      if (Applied && Argument.Key == "Callee")
        for (const Remark &Inherited : ByFunction[Argument.Val])
          if (Inherited.Applied)
            Own.insert(Inherited);
  }
}

} // namespace svefold
