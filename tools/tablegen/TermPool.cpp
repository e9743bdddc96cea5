#include "tools/tablegen/TermPool.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace svefold {

unsigned operandCount(const Record &Row) {
  return Row.getValueAsString("Shape").split(' ').first.size() - 1;
}

std::string topicOf(const Record &Def) {
  unsigned Buffer = SrcMgr.FindBufferContainingLoc(Def.getLoc().back());
  return sys::path::stem(SrcMgr.getMemoryBuffer(Buffer)->getBufferIdentifier())
      .lower();
}

std::string textOf(const Record &Def, StringRef Field) {
  std::string Dag = Def.getValueInit(Field)->getAsString();
  for (StringRef Noise : {"?:", "\""})
    for (size_t At; (At = Dag.find(Noise)) != std::string::npos;)
      Dag.erase(At, Noise.size());
  StringRef Bare = Dag;
  return Bare.consume_front("(just ") ? Bare.drop_back().str() : Dag;
}

std::string textOfRule(const Record &Rule) {
  std::string Description =
      textOf(Rule, "Pattern") + " -> " + textOf(Rule, "Result");
  if (!Rule.isValueUnset("Condition"))
    Description += " if " + textOf(Rule, "Condition");
  return Description;
}

static PooledTerm literal(StringRef Kind, uint64_t Bits) {
  return {Kind.str(), formatv("{0:x}ULL", Bits), {}, nullptr, true, true};
}

unsigned TermPool::intern(PooledTerm Term) {
  auto [It, New] =
      Indices.try_emplace({Term.Kind, Term.Value, Term.Args}, Terms.size());
  if (New)
    Terms.push_back(std::move(Term));
  return It->second;
}

unsigned TermPool::declare(StringRef Name, Scope &In, StringRef Kind) {
  unsigned Index = intern({Kind.str(), std::to_string(In.Variables.size())});
  In.Variables.push_back(Name.str());
  return In.Names[Name] = Index;
}

unsigned TermPool::addArgument(const DagInit &Dag, unsigned Index, Scope &In) {
  StringRef Name = Dag.getArgNameStr(Index);
  const Init *Value = Dag.getArg(Index);
  if (Name.empty())
    return add(Value, In);
  bool IsConstant = Value->getAsString() == "imm";
  if (!isa<UnsetInit>(Value) && !IsConstant)
    return In.Names[Name] = add(Value, In);
  if (auto It = In.Names.find(Name); It != In.Names.end())
    return It->second;
  if (!In.Binds)
    PrintFatalError(In.Owner, "$" + Name + " is not bound");
  return declare(Name, In, IsConstant ? "Constant" : "Variable");
}

unsigned TermPool::add(const Init *Value, Scope &In) {
  if (const auto *Number = dyn_cast<IntInit>(Value))
    return intern(literal("Integer", Number->getValue()));
  if (const auto *Def = dyn_cast<DefInit>(Value))
    return apply(*Def->getDef(), {}, In);
  const auto *Dag = dyn_cast<DagInit>(Value);
  if (!Dag)
    PrintFatalError(In.Owner, Value->getAsString() + " is not an expression");

  const Record &Operator = *Dag->getOperatorAsDef(In.Owner->getLoc());
  if (Operator.getName() == "fp") {
    APFloat Real(APFloat::IEEEdouble());
    if (Dag->getNumArgs() != 1 ||
        errorToBool(
            Real.convertFromString(Dag->getArg(0)->getAsUnquotedString(),
                                   APFloat::rmNearestTiesToEven)
                .takeError()))
      PrintFatalError(In.Owner, Dag->getAsString() + " is not a number");
    return intern(literal("Real", Real.bitcastToAPInt().getZExtValue()));
  }
  if (Operator.getName() == "just" && Dag->getNumArgs() == 1)
    return addArgument(*Dag, 0, In);
  std::vector<unsigned> Args;
  for (unsigned I = 0; I < Dag->getNumArgs(); ++I)
    Args.push_back(addArgument(*Dag, I, In));
  return apply(Operator, std::move(Args), In);
}

unsigned TermPool::apply(const Record &Operator, std::vector<unsigned> Args,
                         Scope &In) {
  auto Expect = [&](int64_t Count) {
    if (Count >= 0 && size_t(Count) != Args.size())
      PrintFatalError(In.Owner, Operator.getName() + " takes " + Twine(Count) +
                                    " arguments, not " + Twine(Args.size()));
  };
  if (Operator.isSubClassOf("BySign")) {
    const Init *Choice = Operator.getValueAsDag("Choices")->getArg(!In.Signed);
    return apply(*cast<DefInit>(Choice)->getDef(), std::move(Args), In);
  }
  if (Operator.isSubClassOf("ValueType"))
    return intern({"Type", ("MVT::" + Operator.getName()).str()});
  if (Operator.isSubClassOf("Macro")) {
    const DagInit &Parameters = *Operator.getValueAsDag("Parameters");
    Expect(Parameters.getNumArgs());
    Scope Inner{In.Owner, In.Signed, In.KeepRows};
    for (auto [I, Arg] : enumerate(Args))
      Inner.Names[Parameters.getArgNameStr(I)] = Arg;
    return add(Operator.getValueInit("Body"), Inner);
  }

  PooledTerm Term{"", "", Args, &Operator};
  Term.LaneWise = all_of(Args, [&](unsigned A) { return Terms[A].LaneWise; });
  if (Operator.isSubClassOf("Row")) {
    Expect(operandCount(Operator));
    if (!In.KeepRows) {
      Scope Inner{In.Owner, Operator.getValueAsBit("Signed")};
      for (auto [I, Arg] : enumerate(Args))
        Inner.Names[std::string(1, char('a' + I))] = Arg;
      return add(Operator.getValueInit("Meaning"), Inner);
    }
    Term.Kind = "Row";
    Term.Value = ("uint64_t(RowId::" + Operator.getName() + ")").str();
    return intern(std::move(Term));
  }
  if (!Operator.isSubClassOf("Primitive"))
    PrintFatalError(In.Owner, Operator.getName() + " is not an operator");

  Expect(Operator.getValueAsInt("Arity"));
  StringRef Typing = Operator.getValueAsString("Typing");
  auto IsUntyped = [&](unsigned A) { return Terms[A].Untyped; };
  Term.Kind = "Primitive";
  Term.Value = ("uint64_t(Prim::P_" + Operator.getName() + ")").str();
  Term.LaneWise &= Operator.getValueAsBit("LaneWise");
  Term.Untyped = Typing == "Literal" ||
                 (Typing == "Same" && all_of(Args, IsUntyped)) ||
                 (Typing == "Select" && all_of(drop_begin(Args), IsUntyped));
  return intern(std::move(Term));
}

std::string TermPool::pointerTo(unsigned Index) {
  return formatv("Terms + {0}", Index);
}

std::string TermPool::pointerTo(StringRef Field, Scope &In) {
  if (In.Owner->isValueUnset(Field))
    return "nullptr";
  return pointerTo(add(In.Owner->getValueInit(Field), In));
}

void TermPool::emit(raw_ostream &OS) const {
  // Arguments are stored as distances back, so that terms need no relocation.
  OS << "static const Term Terms[] = {\n";
  for (auto [Index, Term] : enumerate(Terms)) {
    OS << formatv("  {{Term::{0}, {1}, {2}, {{", Term.Kind, Term.Untyped,
                  Term.Args.size());
    for (unsigned Arg : Term.Args)
      OS << Index - Arg << ",";
    OS << "}, " << Term.Value << "},\n";
  }
  OS << "};\n";
}

} // namespace svefold
