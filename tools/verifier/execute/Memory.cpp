// Loads and stores. Each local, constant and `restrict` argument has a memory
// of its own, which an address picks by the base that it is made from.

#include "tools/verifier/execute/Machine.h"
#include "tools/verifier/terms/Sample.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace svefold::verify {

/// The keys of the memories of constants and of locals start here.
static constexpr unsigned FirstGlobal = 1 << 10, FirstLocal = 1 << 14;
static constexpr uint64_t MaxCopied = 1 << 16;
/// Mutable globals lie at fixed addresses, this far apart.
static constexpr uint64_t GlobalSpacing = uint64_t(1) << 32;

bool promisedApart(ArrayRef<AccessTags> Tags, unsigned Earlier, unsigned Later,
                   bool IsStoreThenLoad) {
  AAMDNodes A = Tags[Earlier].Nodes, B = Tags[Later].Nodes;
  // A store may change the type of memory, whatever it was.
  if (!IsStoreThenLoad)
    A.TBAA = nullptr;
  if (Later >= Tags[Earlier].ScopesEnd)
    A.Scope = A.NoAlias = nullptr;
  if (!(A.TBAA && B.TBAA) && !(A.Scope && B.NoAlias) && !(A.NoAlias && B.Scope))
    return false;
  static const TargetLibraryInfoImpl Nothing{Triple()};
  static const TargetLibraryInfo Library(Nothing);
  AAResults None(Library);
  SimpleAAQueryInfo Query(None);
  MemoryLocation First(nullptr, LocationSize::beforeOrAfterPointer(), A),
      Second(nullptr, LocationSize::beforeOrAfterPointer(), B);
  return TypeBasedAAResult(false).alias(First, Second, Query, nullptr) ==
             AliasResult::NoAlias ||
         ScopedNoAliasAAResult().alias(First, Second, Query, nullptr) ==
             AliasResult::NoAlias;
}

void Machine::openMemory(Function &F, ArrayRef<Cells> Arguments) {
  Did.Memories[0] = Memories[0] = Path.filled(T.memory(0));
  for (auto [Parameter, Lanes] : zip(S.Source.args(), Arguments)) {
    if (!Parameter.getType()->isPointerTy())
      continue;
    Expr Base = Lanes[0].Bits;
    unsigned Key = Parameter.getArgNo() + 1;
    if (S.Q.TrustsAnnotations)
      Readable[Base] = Parameter.getDereferenceableBytes();
    if (Parameter.hasNoAliasAttr())
      Did.Memories[Key] = Memories[Key] = Path.filled(T.memory(Key));
    if (Base->Traits & PrivateAddress)
      Objects[Base] = {Parameter.hasNoAliasAttr() ? Key : 0, Key};
    if (F.getArg(Key - 1)->hasNonNullAttr())
      undefinedIf(T.eq(Base, T.like(Base, 0)), "a nonnull argument is null");
  }
  Initial = Memories;
}

Expr Machine::addObject(unsigned Key, uint64_t Size, Align Alignment) {
  Expr Base = T.variable(64, variableNumber(Role::Address, Key),
                         Pointer | PrivateAddress,
                         {GlobalSpacing, uint64_t(1) << 62}, Log2(Alignment));
  Objects[Base] = {Key, 0, Size};
  Initial[Key] = Memories[Key] = T.memory(Key, Uninterpreted);
  return Base;
}

Cells Machine::visitAllocaInst(AllocaInst &I) {
  Expr Count = get(I.getArraySize())[0].Bits;
  if (!Count->isConst())
    return fail("a local array whose length is an input");
  uint64_t Size = bytesOf(Layout.getTypeAllocSize(I.getAllocatedType()));
  return {defined(
      addObject(FirstLocal + NumLocals++, Size * Count->Value, I.getAlign()))};
}

Expr Machine::addressOf(GlobalValue &G) {
  unsigned Key =
      S.Globals.try_emplace(&G, FirstGlobal + S.Globals.size()).first->second;
  auto *Variable = dyn_cast<GlobalVariable>(&G);
  if (isa<GlobalAlias>(G) || Key >= FirstLocal)
    fail("an alias of a global, or too many globals");
  if (!Variable || !Variable->isConstant() ||
      !Variable->hasDefinitiveInitializer() ||
      Layout.getTypeAllocSize(G.getValueType()) > MaxCopied) {
    // It is no better aligned than it must be.
    return T.constant(64, Key * GlobalSpacing +
                              G.getPointerAlignment(Layout).value());
  }
  for (auto &[Base, Known] : Objects)
    if (Known.Memory == Key)
      return Base;
  Expr Base = addObject(Key, Layout.getTypeAllocSize(G.getValueType()),
                        G.getPointerAlignment(Layout));
  Expr Outer = std::exchange(Guard, T.truth(true));
  Instruction *User = std::exchange(Current, nullptr);
  Cells Content = constant(Variable->getInitializer());
  if (!IsStopped)
    storeValue(G.getValueType(), Content, defined(Base), Align());
  Guard = Outer;
  Current = User;
  Objects[Base].IsConstant = true;
  return Base;
}

void Machine::locate(Expr If, Expr Address, SmallVectorImpl<Location> &Found) {
  if (If->isFalse())
    return;
  Address = T.under(Address, If);
  if (!(Address->Traits & PrivateAddress))
    return Found.push_back({If, Address, nullptr});
  Expr Rest = splitOffset(Address).first;
  ArrayRef<Expr> Terms = Rest->is(Op::Sum) ? Rest->Args : ArrayRef(Rest);
  auto IsPointer = [](Expr E) { return E->is(Op::Var) && E->Traits & Pointer; };
  if (count_if(Terms, IsPointer) == 1) {
    Expr Base = *find_if(Terms, IsPointer);
    return Found.push_back(
        {If, Address, Objects.contains(Base) ? Base : nullptr});
  }
  for (Expr Term : Terms)
    if (Term->is(Op::Ite) && Term->Traits & PrivateAddress) {
      Expr Offset = T.sub(Address, Term);
      locate(T.both(If, Term->arg(0)), T.add(Offset, Term->arg(1)), Found);
      Expr Otherwise = T.both(If, T.negate(Term->arg(0)));
      return locate(Otherwise, T.add(Offset, Term->arg(2)), Found);
    }
  // A pointer that has been rounded or packed is still made from its base.
  std::vector<Expr> Bases = leavesOf(Address);
  erase_if(Bases,
           [](Expr E) { return !(E->Traits & (Pointer | PrivateAddress)); });
  if (Bases.size() == 1 && Objects.contains(Bases[0]))
    return Found.push_back({If, Address, Bases[0]});
  fail("an address whose object cannot be told");
}

unsigned Machine::touch(const Location &At, unsigned Bytes, bool Writes) {
  Object In = At.Base ? Objects.at(At.Base) : Object{0};
  if (!In.Size) {
    auto [Base, Offset] = splitOffset(At.Address);
    if (IsOld || Writes || Offset > MaxCopied ||
        Offset + Bytes > Readable.lookup(Base))
      Did.Touches.push_back({At.Guard, At.Address, uint8_t(Bytes), Writes,
                             In.Through, unsigned(Did.Tags.size() - 1)});
    return In.Memory;
  }
  Expr Offset = T.sub(At.Address, At.Base);
  undefinedIf(
      Bytes > *In.Size || (Writes && In.IsConstant)
          ? At.Guard
          : T.both(At.Guard, T.ult(T.like(Offset, *In.Size - Bytes), Offset)),
      "it reaches outside a local or a constant");
  return In.Memory;
}

std::vector<Expr> Machine::beginAccess(ArrayRef<Cell> Pointers,
                                       ArrayRef<Cell> Mask, unsigned Bytes,
                                       Align Alignment) {
  Did.Tags.push_back({Current && S.Q.TrustsAnnotations
                          ? Current->getAAMetadata()
                          : AAMDNodes()});
  auto *Call = dyn_cast_or_null<CallBase>(Current);
  bool IsForgiven = Call && formOf(*Call);
  // With -mstrict-align the source promised it, whatever the IR now says.
  if (IsOld && Mask.size() > 1 && Alignment == 1 && isPowerOf2_32(Bytes) &&
      S.Source.getFnAttribute("target-features")
          .getValueAsString()
          .contains("+strict-align")) {
    Alignment = Align(Bytes);
    IsForgiven = true;
  }
  auto Check = [&](Expr If, Cell Pointer) {
    undefinedIf(T.both(If, Pointer.Poison), "an address is poison");
    if (Alignment == 1 || (S.Q.FromSource && !IsOld))
      return;
    Expr Low = T.extract(Pointer.Bits, 0, Log2(Alignment));
    Expr Off = T.both(If, T.ne(Low, T.like(Low, 0))), When = T.both(Guard, Off);
    if (When->isFalse() || (Old && Old->Unaligned.contains(When)))
      return;
    if (IsForgiven)
      return void(Unaligned.insert(When));
    if (Old && !Excuse)
      Excuse = T.any(Old->Unaligned.getArrayRef());
    undefinedIf(Old ? T.both(Off, T.negate(Excuse)) : Off,
                "an access is misaligned");
  };
  std::vector<Expr> Addresses, Active;
  for (auto [I, Lane] : enumerate(Mask)) {
    undefinedIf(Lane.Poison, "the mask of an access is poison");
    Active.push_back(Lane.Bits);
    Addresses.push_back(Pointers.size() == 1
                            ? T.offset(Pointers[0].Bits, I * Bytes)
                            : Pointers[I].Bits);
    if (Pointers.size() > 1)
      Check(Lane.Bits, Pointers[I]);
  }
  if (Pointers.size() > 1)
    return Addresses;
  Expr Any = T.any(Active);
  Check(Any, Pointers[0]);
  // LLVM takes what is made from null to point to nothing, whatever is added.
  if (Current && !S.Q.FromSource)
    for (Value *Operand : Current->operands())
      if (Operand->getType()->isPointerTy() &&
          isa<ConstantPointerNull>(getUnderlyingObject(Operand)))
        undefinedIf(Any, "an access is made through a null pointer");
  return Addresses;
}

Expr Machine::memoryForLoad(unsigned Key) {
  if (!S.UsesTags)
    return Memories[Key];
  Expr Seen = Initial[Key];
  for (const StoreRecord &Earlier : Stores)
    if (Earlier.Memory == Key &&
        !promisedApart(Did.Tags, Earlier.Tag, Did.Tags.size() - 1, true))
      Seen = T.store(Seen, Earlier.Lanes);
  return Seen;
}

Cells Machine::load(ArrayRef<Cell> Pointers, ArrayRef<Cell> Mask,
                    unsigned Width, Align Alignment, ArrayRef<Cell> Inactive) {
  if (Width % 8)
    return fail("an access to part of a byte");
  std::vector<Expr> Addresses =
      beginAccess(Pointers, Mask, Width / 8, Alignment);
  SmallDenseMap<unsigned, Expr> Seen;
  SmallVector<Location, 2> Places;
  Cells Result;
  for (auto [I, Address] : enumerate(Addresses)) {
    Cell Lane = Inactive.empty() ? defined(T.constant(Width, 0)) : Inactive[I];
    Places.clear();
    locate(Mask[I].Bits, Address, Places);
    for (Location At : Places) {
      Expr If = std::exchange(At.Guard, T.both(Guard, At.Guard));
      unsigned Key = touch(At, Width / 8, /*Writes=*/false);
      if (!Seen.contains(Key))
        Seen[Key] = memoryForLoad(Key);
      Lane = choose(If, defined(T.load(Seen[Key], At.Address, Width)), Lane);
    }
    Result.push_back(Lane);
  }
  return Result;
}

void Machine::store(ArrayRef<Cell> Data, ArrayRef<Cell> Pointers,
                    ArrayRef<Cell> Mask, FloatKind Float, Align Alignment) {
  unsigned Width = Data[0].Bits->Width;
  if (Width % 8)
    return void(fail("an access to part of a byte"));
  std::vector<Expr> Addresses =
      beginAccess(Pointers, Mask, Width / 8, Alignment);
  std::map<unsigned, std::vector<Written>> ByMemory;
  SmallVector<Location, 2> Places;
  for (auto [Lane, Active, Address] : zip(Data, Mask, Addresses)) {
    Places.clear();
    locate(T.both(Guard, Active.Bits), Address, Places);
    for (const Location &At : Places) {
      unsigned Key = touch(At, Width / 8, /*Writes=*/true);
      HasEscaped |= Key < FirstGlobal && Lane.Bits->Traits & PrivateAddress;
      Expr Poison = T.under(Lane.Poison, At.Guard);
      ByMemory[Key].push_back(
          {At.Guard, At.Address, frozen({Lane.Bits, Poison}), Float});
    }
  }
  for (auto &[Key, Lanes] : ByMemory) {
    Memories[Key] = T.store(Memories[Key], Lanes);
    if (S.UsesTags)
      Stores.push_back({Key, unsigned(Did.Tags.size() - 1), std::move(Lanes)});
  }
}

/// Calls \p Visit with the type and the offset of each field of an aggregate.
static void forEachField(Type *Ty, const DataLayout &Layout,
                         function_ref<void(Type *, TypeSize)> Visit) {
  if (auto *Record = dyn_cast<StructType>(Ty))
    for (auto [I, Field] : enumerate(Record->elements()))
      Visit(Field, Layout.getStructLayout(Record)->getElementOffset(I));
  else
    for (uint64_t I = 0; I < Ty->getArrayNumElements(); ++I)
      Visit(Ty->getArrayElementType(),
            Layout.getTypeAllocSize(Ty->getArrayElementType()) * I);
}

Cells Machine::loadValue(Type *Ty, Cell Pointer, Align Alignment) {
  Cells Result;
  size_t Count = S.laneCount(Ty);
  if (Ty->isAggregateType()) {
    forEachField(Ty, Layout, [&](Type *Field, TypeSize Offset) {
      Cell At{T.offset(Pointer.Bits, bytesOf(Offset)), Pointer.Poison};
      append_range(
          Result,
          loadValue(Field, At, commonAlignment(Alignment, bytesOf(Offset))));
    });
    return Result;
  }
  if (widthOf(Ty) != 1 || Count % 8)
    return load(Pointer, allTrue(Count), widthOf(Ty), Alignment);
  return reinterpret(load(Pointer, allTrue(Count / 8), 8, Alignment), 1);
}

void Machine::storeValue(Type *Ty, ArrayRef<Cell> Data, Cell Pointer,
                         Align Alignment) {
  if (Ty->isAggregateType())
    return forEachField(Ty, Layout, [&](Type *Field, TypeSize Offset) {
      Cell At{T.offset(Pointer.Bits, bytesOf(Offset)), Pointer.Poison};
      storeValue(Field, Data.take_front(S.laneCount(Field)), At,
                 commonAlignment(Alignment, bytesOf(Offset)));
      Data = Data.drop_front(S.laneCount(Field));
    });
  if (widthOf(Ty) != 1 || Data.size() % 8)
    return store(Data, Pointer, allTrue(Data.size()), floatKindOf(Ty),
                 Alignment);
  store(reinterpret(Data, 8), Pointer, allTrue(Data.size() / 8),
        FloatKind::None, Alignment);
}

/// Nothing sees that a local is volatile.
static bool isOrdinary(Instruction &I) {
  return !I.isAtomic() &&
         (!I.isVolatile() ||
          isa<AllocaInst>(getUnderlyingObject(getLoadStorePointerOperand(&I))));
}

Cells Machine::visitLoadInst(LoadInst &I) {
  if (!isOrdinary(I))
    return fail("a volatile or atomic access");
  return loadValue(I.getType(), get(I.getPointerOperand())[0], I.getAlign());
}

Cells Machine::visitStoreInst(StoreInst &I) {
  if (!isOrdinary(I))
    return fail("a volatile or atomic access");
  Cells Data = get(I.getValueOperand());
  storeValue(I.getValueOperand()->getType(), Data,
             get(I.getPointerOperand())[0], I.getAlign());
  return {};
}

std::optional<Cells> Machine::memoryCall(CallBase &Call, Intrinsic::ID Id,
                                         ArrayRef<Cells> Args) {
  switch (Id) {
  case Intrinsic::masked_load:
  case Intrinsic::masked_gather:
    return load(Args[0], Args[1], widthOf(Call.getType()),
                Call.getParamAlign(0).valueOrOne(), Args[2]);
  case Intrinsic::masked_store:
  case Intrinsic::masked_scatter:
    store(Args[0], Args[1], Args[2],
          floatKindOf(Call.getArgOperand(0)->getType()),
          Call.getParamAlign(1).valueOrOne());
    return Cells();
  case Intrinsic::experimental_noalias_scope_decl: {
    // A scope holds between two of its declarations.
    Metadata *Scope =
        cast<NoAliasScopeDeclInst>(Call).getScopeList()->getOperand(0);
    for (AccessTags &Earlier : Did.Tags)
      for (MDNode *List : {Earlier.Nodes.Scope, Earlier.Nodes.NoAlias})
        if (List && is_contained(List->operands(), Scope))
          Earlier.ScopesEnd =
              std::min<size_t>(Earlier.ScopesEnd, Did.Tags.size());
    return Cells();
  }
  default:
    break;
  }
  if (!isa<MemSetInst, MemTransferInst>(Call) ||
      cast<MemIntrinsic>(Call).isVolatile())
    return std::nullopt;
  // It is a loop like any other, whose length the guide comes to fix.
  Expr Length = Args[2][0].Bits;
  bool IsFixed = isa<ConstantInt>(Call.getArgOperand(2));
  uint64_t Count = IsFixed ? Length->Value : 0;
  for (; !IsFixed; ++Count, ++Iterations) {
    std::optional<bool> More =
        Path.decide(T.ult(T.like(Length, Count), Length));
    IsStopped |= !More;
    if (!More.value_or(false) || Count > MaxCopied)
      break;
  }
  if (Count > MaxCopied)
    return fail("a copy of more than " + Twine(MaxCopied) + " bytes");
  if (!Count || IsStopped)
    return Cells();
  Cells Mask = allTrue(Count);
  Cells Data = isa<MemSetInst>(Call) ? Cells(Count, Args[1][0])
                                     : load(Args[1], Mask, 8, Align());
  if (isa<MemCpyInst>(Call)) {
    Expr Distance = T.sub(Args[0][0].Bits, Args[1][0].Bits);
    Expr Near =
        T.ult(T.offset(Distance, Count - 1), T.like(Distance, 2 * Count - 1));
    if (!(Distance->Traits & PrivateAddress))
      undefinedIf(T.both(Near, T.ne(Distance, T.like(Distance, 0))),
                  "the two sides of a memcpy overlap");
  }
  store(Data, Args[0], Mask, FloatKind::None, Align());
  return Cells();
}

void Machine::exposeMemory(SmallVectorImpl<Expr> &Seen, bool Changes) {
  for (auto &[Key, Content] : Memories) {
    if (Key && (!HasEscaped || (Key >= FirstGlobal && Key < FirstLocal)))
      continue;
    Seen.push_back(Content);
    if (!Changes)
      continue;
    Initial[Key] = Content =
        T.memory(uint64_t(Did.Calls->Id + 1) << 32 | Key, Uninterpreted);
    erase_if(Stores, [Key = Key](StoreRecord &R) { return R.Memory == Key; });
  }
}

} // namespace svefold::verify
