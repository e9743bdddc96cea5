#include "tools/tablegen/Emitters.h"
#include "tools/tablegen/TermPool.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace svefold {

static std::string neededFlags(const Record &Rule) {
  std::string Flags = "0";
  for (StringRef Flag : Rule.getValueAsListOfStrings("FastMath"))
    Flags += (" | FastMathFlags::" + Flag).str();
  return Flags;
}

void emitRules(const RecordKeeper &Records, raw_ostream &OS) {
  std::vector<const Record *> Rules = Records.getAllDerivedDefinitions("Rule");
  sort(Rules, LessRecordByID());

  TermPool Pool;
  std::string Text;
  raw_string_ostream Body(Text);
  // Rules are tried in order. One that has the pattern of an earlier rule with
  // no condition could never fire.
  std::map<std::pair<unsigned, StringRef>, const Record *> Unconditional;
  for (const Record *Rule : Rules) {
    Scope In{Rule, Rule->getValueAsBit("Signed"), /*KeepRows=*/true,
             /*Binds=*/true};
    unsigned Pattern = Pool.add(Rule->getValueInit("Pattern"), In);
    In.Binds = false;
    if (Pool[Pattern].Kind != "Row")
      PrintFatalError(Rule, "a pattern must start with a row");

    StringRef Stage = Rule->getValueAsString("Stage");
    if (auto It = Unconditional.find({Pattern, Stage});
        It != Unconditional.end())
      PrintFatalError(Rule,
                      "this rule is shadowed by " + It->second->getName());
    if (Rule->isValueUnset("Condition") && neededFlags(*Rule) == "0")
      Unconditional[{Pattern, Stage}] = Rule;

    Body << formatv(
        "  {{{{\"{0}\", \"{1}\", \"{2}\", {3}, \"{10}\"}, {4}, {5}, {6}, {7}, "
        "{8}, Stage::{9}},\n",
        Rule->getName(), topicOf(*Rule), textOfRule(*Rule),
        Rule->getValueAsBit("Opinionated"), TermPool::pointerTo(Pattern),
        Pool.pointerTo("Result", In), Pool.pointerTo("Condition", In),
        In.Variables.size(), neededFlags(*Rule), Stage,
        Rule->getValueAsString("Family"));
  }
  Pool.emit(OS);
  OS << "static const Rule Rules[] = {\n" << Text << "};\n";
}

} // namespace svefold
