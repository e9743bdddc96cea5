#include "combine/idioms/Expression.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace svefold {

std::optional<Format> Format::of(const Type *Ty) {
  unsigned Bits = Ty->getScalarSizeInBits(), Lanes = lanesPerGranule(Ty);
  if (!Bits || Bits > 64 || Lanes > 64 || isa<FixedVectorType>(Ty))
    return std::nullopt;
  return Format{uint8_t(Bits), uint8_t(Lanes),
                Ty->isIntOrIntVectorTy()            ? Integer
                : Ty->getScalarType()->isBFloatTy() ? BFloat
                                                    : Real};
}

Type *Format::in(LLVMContext &Context) const {
  Type *Element = Kind == Integer ? Type::getIntNTy(Context, Bits)
                  : Kind == BFloat
                      ? Type::getBFloatTy(Context)
                      : typeOf(MVT::getFloatingPointVT(Bits), Context);
  return Lanes ? vectorOf(Element, Lanes) : Element;
}

static unsigned append(Expression &E, Expression::Node::NodeKind Kind,
                       Format Ty, uint64_t Value,
                       ArrayRef<unsigned> Args = {}) {
  E.Nodes.push_back({Kind, Ty, Value, SmallVector<unsigned, 4>(Args)});
  return E.Nodes.size() - 1;
}

unsigned Expression::leaf(Format Ty, Bounds Holds) {
  Leaves.push_back({unsigned(Nodes.size()), Holds});
  return append(*this, Node::Leaf, Ty, Leaves.size() - 1);
}

unsigned Expression::literal(Format Ty, uint64_t Bits) {
  return append(*this, Node::Literal, Ty, Bits & maxUIntN(Ty.Bits));
}

unsigned Expression::known(Format Ty, KnownVector Lanes) {
  Knowns.push_back(std::move(Lanes));
  return append(*this, Node::Known, Ty, Knowns.size() - 1);
}

unsigned Expression::apply(Prim Op, Format Ty, ArrayRef<unsigned> Args) {
  return append(*this, Node::Primitive, Ty, uint64_t(Op), Args);
}

unsigned Expression::apply(RowId Id, Format Ty, ArrayRef<unsigned> Args) {
  assert(Args.size() == row(Id).numOperands());
  return append(*this, Node::Row, Ty, uint64_t(Id), Args);
}

unsigned Expression::cast(unsigned Of, Format Ty) {
  Format From = Nodes[Of].Ty, Svbool = Format::packed(8).predicate();
  assert(From.isPredicate() == Ty.isPredicate());
  if (From == Ty)
    return Of;
  if (!Ty.isPredicate())
    return apply(Prim::P_reinterpret, Ty, Of);
  if (From != Svbool)
    return cast(apply(RowId::ToSvbool, Svbool, Of), Ty);
  return apply(RowId::FromSvbool, Ty, Of);
}

void Expression::describe(SmallVectorImpl<char> &Key) const {
  auto Put = [&](uint64_t Number) {
    for (; Number >= 0x80; Number >>= 7)
      Key.push_back(char(Number | 0x80));
    Key.push_back(char(Number));
  };
  Put(Root << 1 | HasPredicate);
  Put(~Wanted);
  Put(Nodes.size());
  for (const Node &N : Nodes) {
    Put(N.Kind | N.Args.size() << 3 | N.Ty.code() << 6);
    Put(N.Value);
    for_each(N.Args, Put);
  }
  for (const LeafInfo &Leaf : Leaves) {
    Put(Leaf.Holds.Zeros);
    Put(Leaf.Holds.Ones);
    Put(Leaf.Holds.SignCopies);
  }
  for (const KnownVector &Vector : Knowns)
    for (const LaneValues &Lanes : Vector) {
      Put(Lanes.size());
      for (Lane Bits : Lanes)
        Put(*Bits);
    }
}

const Expression &instantiate(const Term &Body, Format Result,
                              ArrayRef<Format> Operands) {
  // A context of its own lets the answers outlive any module.
  static thread_local LLVMContext Context;
  static thread_local DenseMap<std::tuple<const Term *, uint64_t, uint64_t>,
                               std::unique_ptr<Expression>>
      Made;
  uint64_t Codes[2] = {Result.code(), Operands.size()};
  for (auto [Index, Ty] : enumerate(Operands))
    Codes[Index % 2] = Codes[Index % 2] << 16 | Ty.code();
  std::unique_ptr<Expression> &E = Made[{&Body, Codes[0], Codes[1]}];
  if (E)
    return *E;

  E = std::make_unique<Expression>();
  Program P = Program::forTerm(
      Body, Result.in(Context),
      map_to_vector(Operands, [](Format Ty) { return Ty.in(Context); }));
  for (const Step &S : P.Steps) {
    std::optional<Format> Ty = Format::of(S.Ty);
    assert(Ty && "a meaning that cannot be lifted");
    if (S.Kind == Step::Input)
      E->leaf(*Ty);
    else if (S.Kind == Step::Literal)
      E->literal(*Ty, S.Value);
    else
      E->apply(S.Op, *Ty, S.Args);
  }
  E->Root = P.Result;
  return *E;
}

} // namespace svefold
