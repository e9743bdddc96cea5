#include "tools/svefold/verify/Counterexample.h"
#include "tools/svefold/verify/Source.h"
#include "tools/verifier/execute/Machine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace svefold::verify {

/// How many stretches of memory are listed.
static constexpr size_t MaxStretches = 24;

std::vector<std::pair<Type *, size_t>> fieldsOf(Type *Ty, unsigned Length) {
  std::vector<std::pair<Type *, size_t>> Fields;
  if (auto *Vector = dyn_cast<VectorType>(Ty))
    return {{Ty, Vector->getElementCount().getKnownMinValue() *
                     (Ty->isScalableTy() ? Length / 128 : 1)}};
  if (!Ty->isAggregateType() && !Ty->isVoidTy())
    return {{Ty, 1}};
  for (size_t I = Ty->isArrayTy() ? Ty->getArrayNumElements() : 1; I; --I)
    for (Type *Field : Ty->subtypes())
      append_range(Fields, fieldsOf(Field, Length));
  return Fields;
}

namespace {
/// How the source reads a lane, or what a pointer points to.
struct Element {
  unsigned Width = 8;
  const fltSemantics *Real = nullptr;
  bool IsSigned = false;

  Element() = default;
  /// \p Lane is null for memory.
  Element(const DIType *Declared, Type *Lane);
  std::string show(uint64_t Bits) const;
};
} // namespace

Element::Element(const DIType *Declared, Type *Lane) {
  const DIBasicType *Basic = elementOf(Declared);
  IsSigned = Basic ? Basic->getSignedness() == DIBasicType::Signedness::Signed
                   : Lane != nullptr;
  if (Lane) {
    Width = widthOf(Lane);
    Real = Lane->isFPOrFPVectorTy() ? &Lane->getScalarType()->getFltSemantics()
                                    : nullptr;
  } else if (Basic &&
             is_contained({8U, 16U, 32U, 64U}, Basic->getSizeInBits())) {
    Width = Basic->getSizeInBits();
    if (Basic->getEncoding() == dwarf::DW_ATE_float)
      Real = Width == 64                    ? &APFloat::IEEEdouble()
             : Width == 32                  ? &APFloat::IEEEsingle()
             : Basic->getName() == "__bf16" ? &APFloat::BFloat()
                                            : &APFloat::IEEEhalf();
  }
}

std::string Element::show(uint64_t Bits) const {
  if (!Real)
    return IsSigned && Width > 1 ? itostr(SignExtend64(Bits, Width))
                                 : utostr(Bits);
  APFloat Value(*Real, APInt(Width, Bits));
  if (!Value.isFinite())
    return Value.isNaN()        ? "NAN"
           : Value.isNegative() ? "-INFINITY"
                                : "INFINITY";
  std::string Text;
  raw_string_ostream(Text) << format("%.*g", Width == 64 ? 17 : 9,
                                     Value.convertToDouble());
  return Text.find_first_of(".e") == Text.npos ? Text + ".0" : Text;
}

static std::string nameOf(const Argument &Parameter) {
  return Parameter.hasName() ? Parameter.getName().str()
                             : "arg" + utostr(Parameter.getArgNo() + 1);
}

static std::string listOf(ArrayRef<std::string> Values) {
  if (Values.size() > 4 && all_equal(Values))
    return formatv("{{[0 ... {0}] = {1}}", Values.size() - 1, Values[0]);
  return "{" + join(Values, ", ") + "}";
}

namespace {
/// An address, as an element of the pointer argument that is nearest to it.
struct Spot {
  Spot(const Counterexample &Shown, uint64_t Address);
  std::string name(uint64_t Address, unsigned Bits) const;

  std::string Pointer;
  uint64_t Base = 0;
  Element Of;
};
} // namespace

Spot::Spot(const Counterexample &Shown, uint64_t Address) {
  constexpr uint64_t Farthest = uint64_t(1) << 42;
  // An address just past a pointer is likelier than one just before it.
  auto Distance = [&](uint64_t From) {
    return std::min(Address - From,
                    SaturatingMultiply(From - Address, uint64_t(64)));
  };
  for (auto [Parameter, Lanes] : zip(Shown.F.args(), Shown.Found.Arguments))
    if (Parameter.getType()->isPointerTy() && Distance(Lanes[0]) < Farthest &&
        (Pointer.empty() || Distance(Lanes[0]) < Distance(Base))) {
      Pointer = nameOf(Parameter);
      Base = Lanes[0];
      Of = Element(declaredType(Parameter), nullptr);
    }
}

std::string Spot::name(uint64_t Address, unsigned Bits) const {
  int64_t Offset = Address - Base, Size = Bits / 8;
  if (Pointer.empty())
    return formatv("*(uint{0}_t *){1:x}", Bits, Address);
  if (Offset % Size)
    return formatv("*(uint{0}_t *)((char *){1} + {2})", Bits, Pointer, Offset);
  if (Bits == Of.Width)
    return formatv("{0}[{1}]", Pointer, Offset / Size);
  return formatv("((uint{0}_t *){1})[{2}]", Bits, Pointer, Offset / Size);
}

std::vector<std::string> Counterexample::inputs() const {
  std::vector<std::string> Lines;
  for (auto [Parameter, Given] : zip(F.args(), Found.Arguments)) {
    std::vector<std::string> Values;
    for (auto [Ty, Count] : fieldsOf(Parameter.getType(), Found.Length))
      for (uint64_t Bits : ArrayRef(Given).slice(Values.size(), Count))
        Values.push_back(Ty->isPtrOrPtrVectorTy()
                             ? formatv("(void *){0:x}", Bits).str()
                             : Element(declaredType(Parameter), Ty).show(Bits));
    Lines.push_back(nameOf(Parameter) + " = " +
                    (Values.size() == 1 ? Values[0] : listOf(Values)));
  }
  size_t Limit = Lines.size() + MaxStretches;
  for (auto At = Found.Bytes.begin(); At != Found.Bytes.end();) {
    if (Lines.size() == Limit) {
      Lines.push_back("... and more memory");
      break;
    }
    uint64_t Start = At->first;
    std::vector<uint8_t> Bytes;
    for (; At != Found.Bytes.end() && At->first == Start + Bytes.size(); ++At)
      Bytes.push_back(At->second);
    Spot Near(*this, Start);
    Element Of = (Bytes.size() | (Start - Near.Base)) % (Near.Of.Width / 8)
                     ? Element()
                     : Near.Of;
    std::vector<std::string> Values;
    for (size_t Byte = 0; Byte < Bytes.size(); Byte += Of.Width / 8) {
      uint64_t Bits = 0;
      for (unsigned Part = 0; Part < Of.Width / 8; ++Part)
        Bits |= uint64_t(Bytes[Byte + Part]) << 8 * Part;
      Values.push_back(Of.show(Bits));
    }
    Lines.push_back(Near.name(Start, Of.Width) +
                    (Values.size() == 1 ? " = " + Values[0]
                                        : " onwards = " + listOf(Values)));
  }
  return Lines;
}

std::string Counterexample::effect() const {
  if (Found.What == Difference::Undefined)
    return formatv("{0} has undefined behaviour, and {1} has none: {2}",
                   NewName, OldName, Found.Cause);
  Spot Near(*this, Found.Place);
  if (Found.What == Difference::Reads || Found.What == Difference::Writes)
    return formatv(
        "{0} {1} {2}, which {3} does not", NewName,
        Found.What == Difference::Reads ? "reads" : "writes",
        Near.name(Found.Place, (Found.Place - Near.Base) % (Near.Of.Width / 8)
                                   ? 8
                                   : Near.Of.Width),
        OldName);
  std::string Place = Near.name(Found.Place, std::max(8U, Found.Width));
  Element Of = Near.Of;
  if (Found.What == Difference::Result) {
    auto Fields = fieldsOf(F.getReturnType(), Found.Length);
    size_t Lane = Found.Place, Index = 0;
    for (; Lane >= Fields[Index].second; ++Index)
      Lane -= Fields[Index].second;
    const DISubprogram *Scope = F.getSubprogram();
    DITypeRefArray Types = Scope ? Scope->getType()->getTypeArray() : nullptr;
    Of = Element(Types.size() ? Types[0] : nullptr, Fields[Index].first);
    Place = (Fields[Index].first->isVectorTy() ? "lane " + utostr(Lane) + " of "
                                               : "") +
            (Fields.size() > 1 ? "part " + utostr(Index) + " of " : "") +
            "the result";
  } else if (Of.Width != Found.Width) {
    Of = Element();
    Of.Width = Found.Width;
  }
  return formatv("{0} is {1} with {2}, but {3} with {4}", Place,
                 Of.show(Found.Old.Bits), OldName,
                 Found.IsUnspecified ? "unspecified" : Of.show(Found.New.Bits),
                 NewName);
}

} // namespace svefold::verify
