// Keeps natively built code and the host's own from calling each other where
// their conventions differ. The IR passes arguments as clang arranged them for
// AArch64; for scalars and pointers, that is also the host's way. Any other
// function gets a symbol that the host's code does not use, so such a call
// fails to link, and a note that lets the driver say why.

#include "lowering/native/Native.h"
#include "lowering/native/Steps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace svefold::native {

static constexpr StringLiteral ByValue = "a struct or union by value";
static constexpr unsigned HostIntegerRegisters = 6;

/// The runtime libraries are built by GCC, and the small structs in their
/// interfaces hold only integers and pointers.
static bool isInRuntime(StringRef Name) {
  static const Regex Standard(
      "^_Z(T[hv][n0-9_]+)?N?[KRO]*(S[tabsiod]|9__gnu_cxx)");
  if (Name.starts_with("_Z"))
    return Standard.match(Name);
  return Name.starts_with("__") ||
         is_contained({"ldiv", "lldiv", "imaxdiv", "htons", "ntohs",
                       "inet_ntoa", "sigqueue", "pthread_sigqueue", "semctl",
                       "hsearch", "hsearch_r"},
                      Name);
}

static bool isIntegerPair(Type *Ty) {
  return Ty->isArrayTy() && Ty->getArrayElementType()->isIntOrPtrTy();
}

/// Why the host would pass a value of type \p Ty otherwise, if it may.
static StringRef typeHazard(Type *Ty, StringRef Name) {
  if (Ty->isFP128Ty())
    return Name.ends_with("f128") ? "" : "a long double";
  if (Ty->isBFloatTy())
    return "a bfloat";
  if (Ty->isVectorTy() || Ty->isScalableTy())
    return "a vector";
  if (!Ty->isAggregateType() || (isIntegerPair(Ty) && isInRuntime(Name)) ||
      isComplexFunction(Name))
    return "";
  return ByValue;
}

/// Clang marks every scalar argument `noundef`, and the copy of a large struct
/// `dead_on_return`.
static StringRef argumentHazard(Type *Ty, AttributeSet Attributes,
                                StringRef Name) {
  if (Attributes.hasAttribute(Attribute::DeadOnReturn))
    return ByValue;
  if (Ty->isIntegerTy() && !Ty->isIntegerTy(32) &&
      !Attributes.hasAttribute(Attribute::NoUndef) && !isInRuntime(Name))
    return ByValue;
  return typeHazard(Ty, Name);
}

/// Whether argument \p Index is the copy of a va_list, which stays in the
/// host's format. Only a call shows that.
static bool isVaList(const CallBase &Call, unsigned Index) {
  const auto *Copy = dyn_cast<AllocaInst>(Call.getArgOperand(Index));
  return Copy && isVaList(Copy->getAllocatedType());
}

static bool mayBeVaList(const Argument &Arg) {
  return Arg.getParent()->isDeclarationForLinker() ||
         all_of(Arg.users(), [](const User *U) {
           // Clang stores the address for the debugger.
           if (isa<StoreInst, VACopyInst, VAEndInst>(U))
             return true;
           if (const auto *Field = dyn_cast<GetElementPtrInst>(U))
             return isVaList(Field->getSourceElementType());
           return isa<MemCpyInst>(U) && isVaList(cast<CallBase>(*U), 0);
         });
}

namespace {
/// What stands between a function and the host's code.
struct Hazard {
  StringRef Passes;
  /// The function keeps its own symbol too: the host may call it, or only its
  /// callers can tell whether the hazard is real.
  bool KeepsSymbol = false;
};
} // namespace

static bool isNarrow(const Type *Ty) {
  return Ty->isIntegerTy() && Ty->getIntegerBitWidth() < 32;
}

/// Narrow integers arrive extended in code that clang built for the host. Only
/// a mangled name tells their sign.
static std::optional<Attribute::AttrKind>
extension(const FunctionType *Signature, unsigned Index, StringRef Name) {
  if (Signature->getParamType(Index)->isIntegerTy(1))
    return Attribute::ZExt;
  std::string Text = demangle(Name);
  StringRef List = StringRef(Text).split('(').second.rsplit(')').first;
  SmallVector<Attribute::AttrKind> Kinds;
  for (StringRef Parameter : split(List, ", "))
    if (is_contained({"signed char", "short"}, Parameter))
      Kinds.push_back(Attribute::SExt);
    else if (is_contained({"bool", "char", "unsigned char", "unsigned short",
                           "char8_t", "char16_t"},
                          Parameter))
      Kinds.push_back(Attribute::ZExt);
  // Nested lists and enumerations would confuse the count.
  if (List.contains('(') || List.count('<') != List.count('>') ||
      Kinds.size() != size_t(count_if(Signature->params(), isNarrow)))
    return isInRuntime(Name) ? std::optional(Attribute::ZExt) : std::nullopt;
  return Kinds[count_if(Signature->params().take_front(Index), isNarrow)];
}

static Hazard hazardOf(const Function &F, StringRef Name) {
  if (StringRef Why = typeHazard(F.getReturnType(), Name); !Why.empty())
    return {Why};
  Hazard Mild;
  unsigned Registers = 0;
  for (const Argument &Arg : F.args()) {
    Type *Ty = Arg.getType();
    AttributeSet Attributes = F.getAttributes().getParamAttrs(Arg.getArgNo());
    StringRef Why = argumentHazard(Ty, Attributes, Name);
    if (Attributes.hasAttribute(Attribute::DeadOnReturn) && mayBeVaList(Arg))
      Mild = {Why, true};
    else if (!Why.empty())
      return {Why};
    // The host does not split a struct between a register and the stack.
    else if (isIntegerPair(Ty) && Registers == HostIntegerRegisters - 1)
      return {ByValue};
    else if (isNarrow(Ty) &&
             !extension(F.getFunctionType(), Arg.getArgNo(), Name))
      Mild = {"an integer narrower than int", true};
    Registers += isIntegerPair(Ty) ? 2 : Ty->isIntOrPtrTy();
  }
  if (Name.starts_with("_Z") &&
      StringRef(demangle(Name)).contains("long double"))
    return {"a long double"};
  return Mild;
}

/// For a call of a function that keeps its own symbol.
static StringRef hazardOf(const CallBase &Call, StringRef Name) {
  for (const Use &Arg : Call.args()) {
    unsigned Index = Call.getArgOperandNo(&Arg);
    Type *Ty = Arg->getType();
    if (isVaList(Call, Index))
      continue;
    if (StringRef Why =
            argumentHazard(Ty, Call.getAttributes().getParamAttrs(Index), Name);
        !Why.empty())
      return Why;
    if (isNarrow(Ty) && (Index >= Call.getFunctionType()->getNumParams() ||
                         !extension(Call.getFunctionType(), Index, Name)))
      return "an integer narrower than int";
  }
  return "";
}

static void note(Module &M, const Twine &Symbol, const Twine &Message) {
  std::string Text;
  raw_string_ostream(Text).write_escaped(
      (NoteTag + Symbol + "\t" + Message + Advice).str());
  M.appendModuleInlineAsm(".pushsection .svefold.native,\"\",@progbits\n"
                          ".asciz \"" +
                          Text + "\"\n.popsection");
}

static void noteUse(Module &M, const Value *Where, StringRef Name,
                    StringRef Passes) {
  note(M, Name + SymbolSuffix,
       sourceLocation(Where, M) + ": '" + demangle(Name) + "' passes " +
           Passes + ", so it must be built natively too");
}

static void addSuffix(GlobalValue &Symbol) {
  Module &M = *Symbol.getParent();
  std::string Name = (Symbol.getName() + SymbolSuffix).str();
  if (Comdat *Group = Symbol.getComdat();
      Group && Group->getName() == Symbol.getName()) {
    Comdat *Own = M.getOrInsertComdat(Name);
    for (GlobalObject *Member : to_vector(Group->getUsers()))
      Member->setComdat(Own);
  }
  Symbol.setName(Name);
}

/// Sends the calls of \p F that the host could not answer to its other symbol.
static void redirectCalls(Function &F) {
  Module &M = *F.getParent();
  StringRef Name = F.getName();
  // Without a call, only the name tells a va_list from a struct.
  bool PointersAreSafe =
      !F.getAttributes().hasAttrSomewhere(Attribute::DeadOnReturn) ||
      Name.contains("printf") || Name.contains("scanf");
  Function *Other = Function::Create(
      F.getFunctionType(),
      F.hasExternalWeakLinkage() ? F.getLinkage() : Function::ExternalLinkage,
      Name + SymbolSuffix, M);
  Other->setAttributes(F.getAttributes());
  bool Noted = false;
  F.replaceUsesWithIf(Other, [&](Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    StringRef Passes = Call && Call->isCallee(&U) ? hazardOf(*Call, Name)
                       : PointersAreSafe          ? StringRef()
                                                  : StringRef(ByValue);
    if (!Passes.empty() && !std::exchange(Noted, true))
      noteUse(M, U.getUser(), Name, Passes);
    return !Passes.empty();
  });
}

static void guard(GlobalValue &Symbol, const Function &F) {
  Module &M = *Symbol.getParent();
  std::string Name = Symbol.getName().str();
  // The host's libraries have their own copies of inline functions.
  if (Symbol.hasLinkOnceLinkage())
    return addSuffix(Symbol);
  Hazard Found = hazardOf(F, Name);
  if (!Found.Passes.empty() && !Found.KeepsSymbol) {
    if (Symbol.isDeclarationForLinker())
      noteUse(M, &F, Name, Found.Passes);
    else
      note(M, Name,
           sourceLocation(&F, M) + ": '" + demangle(Name) + "' passes " +
               Found.Passes + ", so its callers must be built natively too");
    return addSuffix(Symbol);
  }
  if (!Found.KeepsSymbol && !F.isVarArg())
    return;
  if (!Symbol.isDeclarationForLinker())
    GlobalAlias::create(Name + SymbolSuffix, &Symbol)
        ->setVisibility(Symbol.getVisibility());
  else if (F.isDeclaration() || !F.hasFnAttribute(Attribute::AlwaysInline))
    redirectCalls(cast<Function>(Symbol));
}

static void extendNarrowIntegers(Function &F) {
  if (F.getReturnType()->isIntegerTy(1) && !F.isDeclaration())
    F.addRetAttr(Attribute::ZExt);
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Call || (Callee &&
                  (Callee->isIntrinsic() || !Callee->isDeclarationForLinker())))
      continue;
    const FunctionType *Signature = Call->getFunctionType();
    for (auto [Index, Ty] : enumerate(Signature->params()))
      if (isNarrow(Ty))
        if (auto Kind =
                extension(Signature, Index, Callee ? Callee->getName() : ""))
          Call->addParamAttr(Index, *Kind);
  }
}

void guardBoundary(Build &Job) {
  // These reach the host's library through virtual calls.
  static const Regex Facet("^_ZNKSt(7__cxx11)?[79](num|money)_(get|put)I");
  for (Function &F : Job.M) {
    extendNarrowIntegers(F);
    if (F.getName().starts_with("_ZNKSt") && Facet.match(F.getName()) &&
        StringRef(demangle(F.getName())).contains("long double"))
      Job.refuse(&F, "a locale's facet for long double");
  }
  SmallVector<GlobalValue *> Symbols(make_pointer_range(Job.M.functions()));
  append_range(Symbols, make_pointer_range(Job.M.aliases()));
  for (GlobalValue *Symbol : Symbols)
    if (const auto *F = dyn_cast_or_null<Function>(Symbol->getAliaseeObject());
        F && !F->isIntrinsic() && !Symbol->hasLocalLinkage() &&
        !(Symbol->isDeclaration() && Symbol->use_empty()))
      guard(*Symbol, *F);
}

} // namespace svefold::native
