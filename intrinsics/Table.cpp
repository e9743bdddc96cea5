#include "intrinsics/Table.h"
#include "intrinsics/StandIns.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/ValueTypes.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/IntrinsicsAArch64.h"

using namespace llvm;

namespace svefold {

#include "intrinsics/Table.inc"

const Primitive &primitive(Prim Id) { return Primitives[unsigned(Id)]; }
ArrayRef<Row> rows() { return Rows; }
const Row &row(RowId Id) { return Rows[unsigned(Id)]; }
const Row &Form::row() const { return svefold::row(Of); }

const Form *formOf(Intrinsic::ID Callee) {
  static const auto Index = [] {
    DenseMap<Intrinsic::ID, const Form *> Forms;
    for (const Row &R : Rows)
      for (const Form &F : R.Forms)
        Forms[F.Callee] = &F;
    return Forms;
  }();
  return Index.lookup(Callee);
}

const Form *formOf(const CallBase &Call) { return formOf(realIntrinsic(Call)); }

bool Row::accepts(Type *Ty) const {
  if (!Ty->isIntOrIntVectorTy() && !Ty->isFPOrFPVectorTy())
    return false;
  EVT Given = EVT::getEVT(Ty);
  return Given.isSimple() && is_contained(Types, Given.getSimpleVT().SimpleTy);
}

Type *Row::principalType(Type *Result, ArrayRef<Type *> Operands) const {
  size_t At = shape().find('T');
  if (At == StringRef::npos)
    return nullptr;
  return At ? Operands[At - 1] : Result;
}

Type *typeOf(MVT Type, LLVMContext &Context) {
  return EVT(Type).getTypeForEVT(Context);
}

unsigned lanesPerGranule(const Type *Ty) {
  const auto *Vector = dyn_cast<ScalableVectorType>(Ty);
  return Vector ? Vector->getMinNumElements() : 0;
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
