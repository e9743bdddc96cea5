#include "tools/prover/UserRules.h"
#include "tools/tablegen/TermPool.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Parser.h"

using namespace llvm;

namespace svefold {

static constexpr std::pair<const char *, const char *> Prelude[] = {
#include "tools/prover/Prelude.inc"
};
/// Where those files seem to be, and the line that starts the parse.
static constexpr StringLiteral BuiltIn = "/<built-in>";

/// The first error, if it lies in the prelude; a note then says whose it is.
static std::string Pending;

[[noreturn]] static void fail(const SMDiagnostic &At, const Twine &Message) {
  SMDiagnostic(*At.getSourceMgr(), At.getLoc(), At.getFilename(),
               At.getLineNo(), At.getColumnNo(), SourceMgr::DK_Error,
               Message.str(), At.getLineContents(), {})
      .print(nullptr, errs());
  std::exit(2);
}

static void onDiagnostic(const SMDiagnostic &D, void *) {
  if (D.getKind() == SourceMgr::DK_Error && Pending.empty())
    Pending = D.getMessage();
  if (!Pending.empty() && !D.getFilename().starts_with(BuiltIn))
    fail(D, Pending);
}

void failAt(SMLoc Where, const Twine &Message) {
  fail(SrcMgr.GetMessage(Where, SourceMgr::DK_Error, ""), Message);
}

std::string placeOf(SMLoc Where) {
  SMDiagnostic At = SrcMgr.GetMessage(Where, SourceMgr::DK_Note, "");
  return (At.getFilename() + ":" + Twine(At.getLineNo())).str();
}

static json::Value toJSON(const PooledTerm &Term) {
  StringRef Value = Term.Applies ? Term.Applies->getName() : Term.Value;
  Value.consume_front("MVT::");
  Value.consume_back("ULL");
  json::Array Parts{Term.Kind, Value.str(), Term.Untyped};
  for (unsigned Arg : Term.Args)
    Parts.push_back(Arg);
  return Parts;
}

static json::Object entryOf(const Record &Rule) {
  json::Object Entry{{"name", Rule.getName().str()},
                     {"group", json::fixUTF8(topicOf(Rule))},
                     {"text", textOfRule(Rule)},
                     {"opinionated", Rule.getValueAsBit("Opinionated")},
                     {"stage", Rule.getValueAsString("Stage").str()}};
  if (StringRef Family = Rule.getValueAsString("Family"); !Family.empty())
    Entry["family"] = json::fixUTF8(Family);
  json::Array Flags, Terms;
  for (StringRef Flag : Rule.getValueAsListOfStrings("FastMath"))
    Flags.push_back(Flag.str());

  TermPool Pool;
  Scope In{&Rule, Rule.getValueAsBit("Signed"), /*KeepRows=*/true,
           /*Binds=*/true};
  unsigned Pattern = Pool.add(Rule.getValueInit("Pattern"), In);
  if (Pool[Pattern].Kind != "Row")
    PrintFatalError(&Rule, "a pattern must start with a row");
  In.Binds = false;
  Entry["pattern"] = Pattern;
  Entry["result"] = Pool.add(Rule.getValueInit("Result"), In);
  if (!Rule.isValueUnset("Condition"))
    Entry["condition"] = Pool.add(Rule.getValueInit("Condition"), In);
  for (unsigned Index = 0; Index < Pool.size(); ++Index)
    Terms.push_back(toJSON(Pool[Index]));
  Entry["flags"] = std::move(Flags);
  Entry["terms"] = std::move(Terms);
  return Entry;
}

std::vector<UserRule> readUserRules(StringRef Path, StringRef Text) {
  auto Embedded = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  auto Files =
      makeIntrusiveRefCnt<vfs::OverlayFileSystem>(vfs::getRealFileSystem());
  Files->pushOverlay(Embedded);
  auto Add = [&](const Twine &Name, StringRef Content) {
    Embedded->addFile(Name, 0, MemoryBuffer::getMemBufferCopy(Content, Name));
  };
  for (auto [Name, Source] : Prelude)
    Add(BuiltIn + "/" + Name, Source);
  Text.consume_front("\xef\xbb\xbf");
  Add(Path, Text);

  std::string Start = "include \"" + BuiltIn.str() +
                      "/intrinsics/table/Table.td\"\ninclude \"" +
                      BuiltIn.str() + "/combine/rules/Rule.td\"\ninclude \"";
  for (char Next : Path)
    Start += (Next == '"' || Next == '\\' ? "\\" : "") + std::string(1, Next);
  SourceMgr Sources(Files);
  Sources.AddNewSourceBuffer(
      MemoryBuffer::getMemBufferCopy(Start + "\"\n", BuiltIn), SMLoc());
  Sources.setIncludeDirs({BuiltIn.str(), sys::path::parent_path(Path).str()});
  Sources.setDiagHandler(onDiagnostic);

  RecordKeeper Records;
  bool Failed = TableGenParseFile(Sources, Records);
  if (Failed || !Pending.empty()) {
    // The lexer has left the user's file, so a statement there is unfinished.
    errs() << Path << ":" << Text.rtrim().count('\n') + 1
           << ": error: " << Pending << '\n';
    std::exit(2);
  }
  // The buffers point into Files.
  SrcMgr.takeSourceBuffersFrom(Sources);
  SrcMgr.setVirtualFileSystem(Files);
  SrcMgr.setDiagHandler(onDiagnostic);

  std::vector<const Record *> Found = Records.getAllDerivedDefinitions("Rule");
  sort(Found, LessRecordByID());
  std::vector<UserRule> Rules;
  for (const Record *Rule : Found)
    Rules.push_back({entryOf(*Rule), Rule->getLoc().back()});
  return Rules;
}

} // namespace svefold
