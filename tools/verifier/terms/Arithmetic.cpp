// The normal forms of sums, products, bitwise operations and bit fields. Their
// operands are flattened and sorted, so the order of a reduction vanishes.

#include "tools/verifier/terms/Expr.h"

using namespace llvm;

namespace svefold::verify {

static bool choosesConstants(Expr E) {
  return E->is(Op::Ite) && E->arg(1)->isConst() && E->arg(2)->isConst();
}

Expr Terms::offset(Expr A, uint64_t Amount) {
  Amount &= A->mask();
  if (!Amount)
    return A;
  if (A->isConst())
    return like(A, A->Value + Amount);
  if (A->Width == 1)
    return negate(A);
  if (A->is(Op::Offset))
    return offset(A->arg(0), A->Value + Amount);
  return make(Op::Offset, A->Width, A, Amount);
}

Expr Terms::scale(Expr A, uint64_t Factor) {
  Factor &= A->mask();
  if (Factor == 1)
    return A;
  if (!Factor || A->isConst())
    return like(A, A->Value * Factor);
  if (A->is(Op::Scale))
    return scale(A->arg(0), A->Value * Factor);
  if (A->is(Op::Offset))
    return offset(scale(A->arg(0), Factor), A->Value * Factor);
  if (choosesConstants(A))
    return ite(A->arg(0), scale(A->arg(1), Factor), scale(A->arg(2), Factor));
  if (!A->is(Op::Sum))
    return make(Op::Scale, A->Width, A, Factor);
  SmallVector<Expr, 8> Parts;
  for (Expr Part : A->Args)
    Parts.push_back(scale(Part, Factor));
  return sum(Parts);
}

Expr Terms::sum(ArrayRef<Expr> Parts) {
  Expr First = Parts.front();
  if (First->Width == 1)
    return combine(Op::Xor, Parts);
  uint64_t Constant = 0;
  SmallVector<std::pair<Expr, uint64_t>, 8> Scaled;
  for (Expr Part : Parts) {
    assert(Part->Width == First->Width && "a sum has one width");
    auto [Base, Amount] = splitOffset(Part);
    Constant += Amount;
    if (!Base)
      continue;
    for (Expr Term : Base->is(Op::Sum) ? Base->Args : ArrayRef(Base)) {
      uint64_t Factor = 1;
      if (Term->is(Op::Scale)) {
        Factor = Term->Value;
        Term = Term->arg(0);
      } else if (choosesConstants(Term)) {
        // All choices on one condition are multiples of one flag.
        Constant += Term->arg(2)->Value;
        Factor = Term->arg(1)->Value - Term->arg(2)->Value;
        if (Factor != 1 || Term->arg(2)->Value)
          Term = resize(Term->arg(0), Term->Width);
      }
      Scaled.push_back({Term, Factor});
    }
  }
  sort(Scaled, [](auto &A, auto &B) { return A.first->Id < B.first->Id; });
  SmallVector<Expr, 8> Args;
  for (size_t At = 0; At < Scaled.size();) {
    Expr Term = Scaled[At].first;
    uint64_t Factor = 0;
    for (; At < Scaled.size() && Scaled[At].first == Term; ++At)
      Factor += Scaled[At].second;
    Term = scale(Term, Factor);
    if (Term->isConst())
      Constant += Term->Value;
    else
      Args.push_back(Term);
  }
  if (Args.empty())
    return like(First, Constant);
  return offset(Args.size() == 1 ? Args[0] : make(Op::Sum, First->Width, Args),
                Constant);
}

Expr Terms::add(Expr A, Expr B) {
  if (A->isConst() || B->isConst())
    return A->isConst() ? offset(B, A->Value) : offset(A, B->Value);
  // Each path through a loop builds the same long sums again.
  if (A->Args.size() + B->Args.size() < 8)
    return sum({A, B});
  if (Expr Known = Sums.lookup({A, B}))
    return Known;
  Expr Total = sum({A, B});
  return Sums[{A, B}] = Total;
}

Expr Terms::product(ArrayRef<Expr> Parts) {
  Expr First = Parts.front();
  if (First->Width == 1)
    return all(Parts);
  // Powers would double a flat product at each step.
  constexpr size_t MaxFactors = 1024;
  uint64_t Factor = 1;
  SmallVector<Expr, 8> Args;
  for (Expr Part : Parts) {
    if (Part->isConst() || Part->is(Op::Scale))
      Factor *= Part->Value;
    if (Part->isConst())
      continue;
    Part = Part->is(Op::Scale) ? Part->arg(0) : Part;
    if (Part->is(Op::Product) && Part->Args.size() < MaxFactors)
      append_range(Args, Part->Args);
    else
      Args.push_back(Part);
  }
  if (Args.empty())
    return like(First, Factor);
  sort(Args, isOlder);
  for (bool Second : {false, true})
    if (Args.size() == 2 && Args[Second]->is(Op::Sum) &&
        all_of(Args[Second]->Args, choosesConstants)) {
      SmallVector<Expr, 8> Each;
      for (Expr Choice : Args[Second]->Args)
        Each.push_back(product({Choice, Args[!Second]}));
      return scale(sum(Each), Factor);
    }
  if (Args.size() == 2)
    for (bool Second : {false, true})
      if (Expr Choice = Args[Second]; choosesConstants(Choice))
        return scale(ite(Choice->arg(0),
                         scale(Args[!Second], Choice->arg(1)->Value),
                         scale(Args[!Second], Choice->arg(2)->Value)),
                     Factor);
  return scale(Args.size() == 1 ? Args[0]
                                : make(Op::Product, First->Width, Args),
               Factor);
}

/// \p A and \p Mask, if that is simpler than an And.
Expr Terms::masked(Expr A, uint64_t Mask) {
  uint64_t Varying =
      maskTrailingOnes<uint64_t>(bit_width(A->least() ^ A->most()));
  uint64_t Fixed = A->least() & ~Varying;
  Varying &= ~maskTrailingOnes<uint64_t>(A->Zeros);
  if (!(Varying & Mask))
    return like(A, Fixed & Mask);
  if (!(Varying & ~Mask))
    return offset(A, -(Fixed & ~Mask));
  return nullptr;
}

Expr Terms::combine(Op Kind, ArrayRef<Expr> Parts) {
  Expr First = Parts.front();
  bool Meets = Kind == Op::And || Kind == Op::UMin;
  if (First->Width == 1 && Kind != Op::Xor)
    return Meets ? all(Parts) : any(Parts);

  uint64_t Identity = Meets ? First->mask() : 0, Constant = Identity;
  Node Shape{Kind, First->Width};
  SmallVector<Expr, 8> Args;
  for (Expr Part : Parts) {
    assert(Part->Width == First->Width && "its operands have one width");
    if (Part->is(Op::Not)) {
      Constant ^= 1;
      Part = Part->arg(0);
    }
    for (Expr Arg : Part->is(Kind) ? Part->Args : ArrayRef(Part))
      if (Arg->isConst())
        Constant = compute(Shape, {Constant, Arg->Value});
      else
        Args.push_back(Arg);
  }
  if (Kind != Op::Xor && Constant == (~Identity & First->mask()))
    return like(First, Constant);
  sort(Args, isOlder);
  size_t Kept = 0;
  for (Expr Arg : Args)
    if (!Kept || Args[Kept - 1] != Arg)
      Args[Kept++] = Arg;
    else if (Kind == Op::Xor)
      --Kept;
  Args.truncate(Kept);
  if (Args.empty())
    return like(First, Constant);

  if (Constant != Identity && First->Width == 1)
    return negate(Args.size() == 1 ? Args[0] : make(Kind, 1, Args));
  if (Args.size() == 1 && Constant != Identity) {
    Expr A = Args[0];
    if (choosesConstants(A))
      return ite(A->arg(0), combine(Kind, {A->arg(1), like(A, Constant)}),
                 combine(Kind, {A->arg(2), like(A, Constant)}));
    if (Expr Simple = Kind == Op::And ? masked(A, Constant) : nullptr)
      return Simple;
  }
  if (Constant != Identity)
    Args.insert(Args.begin(), like(First, Constant));
  if (Kind == Op::UMin || Kind == Op::UMax) {
    Expr Best = *min_element(Args, [&](Expr A, Expr B) {
      return Meets ? A->most() < B->most() : A->least() > B->least();
    });
    erase_if(Args, [&](Expr A) {
      return A != Best &&
             (Meets ? A->least() >= Best->most() : A->most() <= Best->least());
    });
  }
  return Args.size() == 1 ? Args[0] : make(Kind, First->Width, Args);
}

Expr Terms::extract(Expr A, unsigned Low, unsigned Width) {
  assert(Width && Low + Width <= A->Width && "the field lies in the word");
  if (Width == A->Width)
    return A;
  if (A->isConst())
    return constant(Width, A->Value >> Low);
  if (Low + Width <= A->Zeros)
    return constant(Width, 0);
  auto Field = [&](Expr Of) { return extract(Of, Low, Width); };
  switch (A->Kind) {
  case Op::Extract:
    return extract(A->arg(0), A->Value + Low, Width);
  case Op::Concat: {
    unsigned Split = A->arg(1)->Width;
    if (Low >= Split)
      return extract(A->arg(0), Low - Split, Width);
    if (Low + Width <= Split)
      return Field(A->arg(1));
    return concat(extract(A->arg(0), 0, Low + Width - Split),
                  extract(A->arg(1), Low, Split - Low));
  }
  case Op::SExt: {
    Expr Inner = A->arg(0);
    unsigned From = std::min(Low, Inner->Width - 1U);
    return resize(extract(Inner, From, std::min(Width, Inner->Width - From)),
                  Width, /*Signed=*/true);
  }
  case Op::Load:
    if (Low % 8 == 0 && Width % 8 == 0)
      return load(A->arg(0), offset(A->arg(1), Low / 8), Width);
    break;
  case Op::Ite:
    if (choosesConstants(A))
      return ite(A->arg(0), Field(A->arg(1)), Field(A->arg(2)));
    break;
  default:
    break;
  }

  // The low bits of these depend on the low bits of their operands alone.
  bool Ring =
      is_contained({Op::Offset, Op::Scale, Op::Sum, Op::Product}, A->Kind);
  bool Bitwise = is_contained({Op::And, Op::Or, Op::Xor, Op::Ite}, A->Kind);
  if (Low || !(Ring || Bitwise))
    return make(Op::Extract, Width, A, Low);
  if (Expr Known = Extracts.lookup({A, Low, Width}))
    return Known;
  SmallVector<Expr, 8> Args;
  for (Expr Arg : A->Args)
    Args.push_back(Arg->Width == 1 ? Arg : Field(Arg));
  Expr Narrow = remake(A, Args);
  return Extracts[{A, Low, Width}] = Narrow;
}

Expr Terms::concat(Expr High, Expr Low) {
  unsigned Width = High->Width + Low->Width;
  if (High->isConst() && Low->isConst())
    return constant(Width, High->Value << Low->Width | Low->Value);
  if (High->isConst() && (Low->Width == 1 || choosesConstants(Low))) {
    bool Bit = Low->Width == 1;
    return ite(Bit ? Low : Low->arg(0), concat(High, Bit ? True : Low->arg(1)),
               concat(High, Bit ? False : Low->arg(2)));
  }
  if (High->isConst() && Low->is(Op::Concat) && Low->arg(0)->isConst())
    return concat(concat(High, Low->arg(0)), Low->arg(1));
  if (High->is(Op::Extract) && High->Value >= Low->Width) {
    unsigned From = High->Value - Low->Width;
    if (extract(High->arg(0), From, Low->Width) == Low)
      return extract(High->arg(0), From, Width);
  }
  // Zeros on top of the low bits of a small number change nothing.
  if (High->equals(0) && Low->is(Op::Extract) && !Low->Value &&
      Low->arg(0)->most() <= Low->mask())
    return resize(Low->arg(0), Width);
  if (High->equals(0) && Low->isPlainOffset())
    return offset(concat(High, Low->arg(0)),
                  Low->least() - Low->arg(0)->least());
  // A count is the same in any width that holds it.
  if (High->equals(0) && Low->isPlainSum() &&
      all_of(Low->Args, choosesConstants)) {
    SmallVector<Expr, 8> Each;
    for (Expr Choice : Low->Args)
      Each.push_back(concat(High, Choice));
    return sum(Each);
  }
  if (High->is(Op::Load) && Low->is(Op::Load) && High->arg(0) == Low->arg(0) &&
      High->arg(1) == offset(Low->arg(1), Low->Width / 8))
    return make(Op::Load, Width, Low->Args);
  return make(Op::Concat, Width, {High, Low});
}

Expr Terms::resize(Expr A, unsigned Width, bool Signed) {
  if (Width <= A->Width)
    return extract(A, 0, Width);
  if (!Signed || A->most() < A->signBit())
    return concat(constant(Width - A->Width, 0), A);
  if (A->isConst())
    return constant(Width, SignExtend64(A->Value, A->Width));
  if (A->Width == 1)
    return ite(A, constant(Width, -1), constant(Width, 0));
  if (choosesConstants(A))
    return ite(A->arg(0), resize(A->arg(1), Width, Signed),
               resize(A->arg(2), Width, Signed));
  return make(Op::SExt, Width, A->is(Op::SExt) ? A->arg(0) : A);
}

} // namespace svefold::verify
