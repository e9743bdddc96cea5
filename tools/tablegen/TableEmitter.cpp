#include "tools/tablegen/Emitters.h"
#include "tools/tablegen/TermPool.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace svefold {

static std::string intrinsicId(const Record &Intrinsic) {
  return ("Intrinsic::" + Intrinsic.getName().drop_front(strlen("int_"))).str();
}

void emitNames(const RecordKeeper &Records, raw_ostream &OS) {
  OS << "enum class Prim : uint8_t {\n";
  for (const Record *Primitive : Records.getAllDerivedDefinitions("Primitive"))
    OS << "  P_" << Primitive->getName() << ",\n";
  OS << "};\nenum class RowId : uint16_t {\n";
  for (const Record *Row : Records.getAllDerivedDefinitions("Row"))
    if (!Row->isAnonymous())
      OS << "  " << Row->getName() << ",\n";
  OS << "};\n";
}

static void emitPrimitives(const RecordKeeper &Records, raw_ostream &OS) {
  OS << "static const Primitive Primitives[] = {\n";
  for (const Record *P : Records.getAllDerivedDefinitions("Primitive"))
    OS << formatv(
        "  {{\"{0}\", Typing::{1}, {2}, CmpInst::{3}, {4}, {5}},\n",
        P->getName(), P->getValueAsString("Typing"),
        P->getValueAsString("Opcode"), P->getValueAsString("Predicate"),
        P->isValueUnset("Callee") ? "Intrinsic::not_intrinsic"
                                  : intrinsicId(*P->getValueAsDef("Callee")),
        P->getValueAsBit("LaneWise"));
  OS << "};\n";
}

namespace {
class RowEmitter {
public:
  void add(const Record &Row);
  void addOpaque(const Record &Row);
  void requireRow(const Record &Callee) const;
  void emit(raw_ostream &OS) const;

private:
  void claim(const Record &Callee, const Record &Row);
  void addForms(const Record &Row, raw_ostream &Arrays);

  TermPool Pool;
  std::string ArrayText, RowText, OpaqueText;
  DenseMap<const Record *, const Record *> RowOfIntrinsic;
};
} // namespace

void RowEmitter::claim(const Record &Callee, const Record &Row) {
  auto [It, New] = RowOfIntrinsic.try_emplace(&Callee, &Row);
  if (!New)
    PrintFatalError(&Row, Callee.getName() + " is already a form of " +
                              It->second->getName());
}

static std::string accumulationOf(const Record &Row) {
  const Record &Into = *Row.getValueAsDef("Accumulates");
  return formatv("{{RecurKind::{0}, \"{1}\"}", Into.getValueAsString("Kind"),
                 Into.getValueAsString("Operands"));
}

static std::string movementOf(const Record &Row) {
  const Record &Move = *Row.getValueAsDef("Moves");
  return formatv("{{MoveKind::{0}, \"{1}\", \"{2}\", {3}, {4}}",
                 Move.getValueAsString("Kind"), Move.getValueAsString("Inputs"),
                 Move.getValueAsString("Control"), Move.getValueAsInt("Amount"),
                 Move.getValueAsInt("Group"));
}

static std::string addressingOf(const Record &Row) {
  const Record &At = *Row.getValueAsDef("Addresses");
  return formatv("{{AddressKind::{0}, {1}}", At.getValueAsString("Kind"),
                 At.getValueAsBit("NonTemporal"));
}

static std::string relatedRow(const Record &Row, StringRef Field) {
  const Record *Other = Row.getValueAsOptionalDef(Field);
  return Other ? ("RowId::" + Other->getName()).str() : "std::nullopt";
}

void RowEmitter::addOpaque(const Record &Row) {
  const Record &Callee = *Row.getValueAsDef("Callee");
  claim(Callee, Row);
  OpaqueText +=
      formatv("  {{{0}, \"{1}\", \"{2}\", Effect::{3}, InactiveLanes::{4}, "
              "{5}, {6}},\n",
              intrinsicId(Callee), Row.getValueAsString("Reason"),
              Row.getValueAsString("Layout"), Row.getValueAsString("Effects"),
              Row.getValueAsString("Inactive"), accumulationOf(Row),
              intrinsicId(*Row.getValueAsDef("Unmerged")));
}

void RowEmitter::requireRow(const Record &Callee) const {
  if (!RowOfIntrinsic.contains(&Callee))
    PrintFatalError(&Callee,
                    Callee.getName() +
                        " has no row; define it or list it in Opaque.td");
}

static StringRef effectOf(const Record &Row) {
  const Record *Form = Row.getValueAsListOfDefs("Forms").front();
  if (any_of(
          Form->getValueAsDef("Callee")->getValueAsListOfDefs("IntrProperties"),
          [](const Record *Property) {
            return Property->getName() == "IntrNoMem";
          }))
    return "None";
  return Row.getValueAsString("Shape").starts_with("v") ? "Store" : "Load";
}

void RowEmitter::addForms(const Record &Row, raw_ostream &Arrays) {
  Arrays << "static const Form Forms" << Row.getName() << "[] = {";
  for (const Record *Form : Row.getValueAsListOfDefs("Forms")) {
    const Record *Callee = Form->getValueAsDef("Callee");
    StringRef Layout = Form->getValueAsString("Layout");
    if (Layout.size() != Callee->getValueAsListInit("ParamTypes")->size())
      PrintFatalError(&Row, "layout " + Layout + " does not fit " +
                                Callee->getName());
    claim(*Callee, Row);
    Arrays << formatv("{{{0}, RowId::{1}, \"{2}\", InactiveLanes::{3}}, ",
                      intrinsicId(*Callee), Row.getName(), Layout,
                      Form->getValueAsString("Inactive"));
  }
  Arrays << "};\n";
}

void RowEmitter::add(const Record &Row) {
  raw_string_ostream Arrays(ArrayText), Rows(RowText);
  addForms(Row, Arrays);
  Arrays << "static const MVT::SimpleValueType Types" << Row.getName()
         << "[] = {";
  for (const Record *Type : Row.getValueAsListOfDefs("Types"))
    Arrays << "MVT::" << Type->getName() << ", ";
  Arrays << "};\n";

  Scope In{&Row, Row.getValueAsBit("Signed")};
  for (unsigned I = 0; I < operandCount(Row); ++I)
    Pool.declare(std::string(1, char('a' + I)), In);
  unsigned Meaning = Pool.add(Row.getValueInit("Meaning"), In);
  Rows << formatv("  {{RowId::{0}, \"{0}\", \"{1}\", \"{2}\", Types{0}, "
                  "Forms{0}, {3}, {4}, {5}, ",
                  Row.getName(), topicOf(Row), Row.getValueAsString("Shape"),
                  TermPool::pointerTo(Meaning), Pool.pointerTo("Generic", In),
                  Pool.pointerTo("LowerIf", In))
       << formatv("{0}, {1}, {2}, {3}, {4}, Extension::{5}, Extension::{6}, "
                  "ImmediateKind::{7}, {8}, {9}, Effect::{10}, \"{11}\", ",
                  Pool[Meaning].LaneWise, Row.getValueAsBit("Signed"),
                  Row.getValueAsBit("Commutes"), Row.getValueAsBit("Masked"),
                  Row.getValueAsInt("Cost"), Row.getValueAsString("Needs"),
                  Row.getValueAsString("Unpredicated"),
                  Row.getValueAsString("Immediate"),
                  Pool.pointerTo("Requires", In), Row.getValueAsBit("Streams"),
                  effectOf(Row), textOf(Row, "Meaning"))
       << formatv("LatencyClass::{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}, "
                  "CmpInst::{8}, {9}, {10}},\n",
                  Row.getValueAsString("Latency"), accumulationOf(Row),
                  movementOf(Row), addressingOf(Row),
                  relatedRow(Row, "Reduces"), Pool.pointerTo("Identity", In),
                  relatedRow(Row, "Indexes"), Row.getValueAsInt("LaneGroup"),
                  Row.getValueAsString("CountsWhile"),
                  Row.getValueAsInt("StepsBy"), Row.getValueAsBit("Conjoins"));
}

void RowEmitter::emit(raw_ostream &OS) const {
  Pool.emit(OS);
  OS << ArrayText << "static const Row Rows[] = {\n"
     << RowText << "};\n"
     << "static const OpaqueRow OpaqueRows[] = {\n"
     << OpaqueText << "};\n";
}

void emitTable(const RecordKeeper &Records, raw_ostream &OS) {
  emitPrimitives(Records, OS);
  RowEmitter Emitter;
  for (const Record *Row : Records.getAllDerivedDefinitions("Row"))
    if (!Row->isAnonymous())
      Emitter.add(*Row);
  for (const Record *Row : Records.getAllDerivedDefinitions("Opaque"))
    Emitter.addOpaque(*Row);
  for (const Record *Callee : Records.getAllDerivedDefinitions("Intrinsic"))
    if (Callee->getName().starts_with("int_aarch64_sve_"))
      Emitter.requireRow(*Callee);
  Emitter.emit(OS);
}

} // namespace svefold
