// Finds rows in the generated table, and gives their shapes types.

#include "intrinsics/Table.h"
#include "intrinsics/StandIns.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/ValueTypes.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/IntrinsicsAArch64.h"

using namespace llvm;

namespace svefold {

#include "intrinsics/Table.inc"

ArrayRef<Primitive> primitives() { return Primitives; }
const Primitive &primitive(Prim Id) { return Primitives[unsigned(Id)]; }
ArrayRef<Row> rows() { return Rows; }
const Row &row(RowId Id) { return Rows[unsigned(Id)]; }
const Row &Form::row() const { return svefold::row(Of); }

SmallVector<FunctionType *> Form::signatures(LLVMContext &Context) const {
  if (!Intrinsic::isOverloaded(Callee))
    return {Intrinsic::getType(Context, Callee)};
  SmallVector<FunctionType *> Signatures;
  for (StringRef Shape : split(row().Shapes, ' '))
    for (MVT Principal : row().Types) {
      Type *T = typeOf(Principal, Context);
      SmallVector<Type *, 6> Parameters;
      for (char Letter : Layout)
        Parameters.push_back(shapeType(Letter == 'p' ? 'P'
                                       : Letter == 'i'
                                           ? Shape.front()
                                           : Shape[1 + Letter - 'a'],
                                       T));
      Signatures.push_back(FunctionType::get(shapeType(Shape.front(), T),
                                             Parameters, /*isVarArg=*/false));
    }
  return Signatures;
}

const Form *formOf(Intrinsic::ID Callee) {
  static const auto Index = [] {
    std::vector<const Form *> Forms(Intrinsic::num_intrinsics);
    for (const Row &R : Rows)
      for (const Form &F : R.Forms)
        Forms[F.Callee] = &F;
    return Forms;
  }();
  return Index[Callee];
}

const Form *formOf(const CallBase &Call) { return formOf(realIntrinsic(Call)); }

const OpaqueRow *opaqueRowOf(Intrinsic::ID Callee) {
  static const auto Index = [] {
    DenseMap<Intrinsic::ID, const OpaqueRow *> ByCallee;
    for (const OpaqueRow &R : OpaqueRows)
      ByCallee[R.Callee] = &R;
    return ByCallee;
  }();
  return Index.lookup(Callee);
}

const Row *calledRow(const Value *V) {
  const auto *Call = dyn_cast<CallBase>(V);
  const Form *F = Call ? formOf(*Call) : nullptr;
  return F ? &F->row() : nullptr;
}

bool calls(const Value *V, RowId Id) { return calledRow(V) == &row(Id); }

Effect effectOf(const Instruction &I) {
  if (const Row *Defined = calledRow(&I))
    return Defined->Effects;
  const auto *Call = dyn_cast<CallBase>(&I);
  const OpaqueRow *R = Call ? opaqueRowOf(Call->getIntrinsicID()) : nullptr;
  return R ? R->Effects : Effect::None;
}

bool Row::accepts(Type *Ty) const {
  Type *Element = Ty->getScalarType();
  unsigned Lanes = lanesPerGranule(Ty), Bits = Ty->getScalarSizeInBits();
  return any_of(Types, [&](MVT Known) {
    return Known.getVectorMinNumElements() == Lanes &&
           Known.getScalarSizeInBits() == Bits &&
           Known.isInteger() == Element->isIntegerTy() &&
           (Known.getVectorElementType() == MVT::bf16) == Element->isBFloatTy();
  });
}

Type *Row::principalType(Type *Result, ArrayRef<Type *> Operands) const {
  if (isDigit(shape().front()))
    return Result->getStructElementType(0);
  size_t At = shape().find('T');
  if (At == StringRef::npos)
    return nullptr;
  return At ? Operands[At - 1] : Result;
}

bool Row::fits(Type *Result, ArrayRef<Type *> Operands) const {
  if (Shapes.size() == Operands.size() + 1 &&
      all_of(Shapes, [](char Letter) { return Letter == 'T'; }))
    return all_of(Operands, [&](Type *Ty) { return Ty == Result; }) &&
           accepts(Result);
  Type *T = principalType(Result, Operands);
  if (!T)
    T = typeOf(Types.front(), Result->getContext());
  // Every match comes here, so the common letters build no type.
  auto Is = [&](char Letter, Type *Ty) {
    if (Letter == 'P')
      return Ty->isIntOrIntVectorTy(1) &&
             lanesPerGranule(Ty) == lanesPerGranule(T);
    return Ty == (Letter == 'T' ? T : shapeType(Letter, T));
  };
  if (!accepts(T))
    return false;
  for (size_t At = 0; At < Shapes.size(); At += Operands.size() + 2)
    if (Is(Shapes[At], Result) &&
        std::equal(Operands.begin(), Operands.end(), Shapes.begin() + At + 1,
                   [&](Type *Ty, char Letter) { return Is(Letter, Ty); }))
      return true;
  return false;
}

Type *typeOf(MVT Type, LLVMContext &Context) {
  return EVT(Type).getTypeForEVT(Context);
}

VectorType *vectorOf(Type *Element, unsigned LanesPerGranule) {
  return ScalableVectorType::get(Element, LanesPerGranule);
}

Type *shapeType(char Letter, Type *T) {
  LLVMContext &Context = T->getContext();
  auto *Vector = dyn_cast<VectorType>(T);
  switch (Letter) {
  case 'T':
    return T;
  case 'P':
    return T->getWithNewType(Type::getInt1Ty(Context));
  case 's':
    return T->getScalarType();
  case 'H':
    return VectorType::getSubdividedVectorType(Vector, 1);
  case 'Q':
    return VectorType::getSubdividedVectorType(Vector, 2);
  case 'U':
    return VectorType::getInteger(Vector);
  case 'W':
    return vectorOf(Type::getInt64Ty(Context), 2);
  case 'w':
    return vectorOf(Type::getInt32Ty(Context), 4);
  case 'x':
    return vectorOf(Type::getHalfTy(Context), 8);
  case 'y':
    return vectorOf(Type::getFloatTy(Context), 4);
  case 'V':
    return vectorOf(Type::getBFloatTy(Context), 8);
  case 'C':
    return T->getWithNewType(
        Type::getIntNTy(Context, 128 / lanesPerGranule(T)));
  case 'J':
    return T->getWithNewType(Type::getInt32Ty(Context));
  case 'D':
    return vectorOf(Type::getInt1Ty(Context), 2 * lanesPerGranule(T));
  case '2':
  case '3':
  case '4':
    return StructType::get(Context, SmallVector<Type *, 4>(Letter - '0', T));
  case 'B':
    return vectorOf(Type::getInt1Ty(Context), 16);
  case '*':
    return PointerType::getUnqual(Context);
  case 'b':
    return Type::getInt1Ty(Context);
  case 'i':
    return Type::getInt32Ty(Context);
  case 'l':
    return Type::getInt64Ty(Context);
  case 'v':
    return Type::getVoidTy(Context);
  default:
    reportFatalInternalError("svefold: unknown shape letter " + Twine(Letter));
  }
}

} // namespace svefold
