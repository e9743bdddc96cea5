#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

#define WORKAROUND(Class) extern const Workaround *const The##Class;
#include "workarounds/Workarounds.def"
#undef WORKAROUND

Expected<Workarounds> chooseWorkarounds(ArrayRef<std::string> Disabled) {
  SmallVector<std::pair<StringRef, const Workaround *>, 32> Named = {
#define WORKAROUND(Class) {#Class, The##Class},
#include "workarounds/Workarounds.def"
#undef WORKAROUND
  };
  for (StringRef Name : Disabled) {
    if (!Name.consume_front(WorkaroundPrefix))
      continue;
    auto *Found = find_if(Named, [&](auto &W) { return W.first == Name; });
    if (Found == Named.end())
      return createStringError("unknown workaround '" + Name + "'");
    Found->second = nullptr;
  }
  Workarounds Chosen(make_second_range(Named));
  erase(Chosen, nullptr);
  return Chosen;
}

void rewriteInstructions(
    Function &F, function_ref<Value *(Instruction &, IRBuilder<> &)> Rewrite) {
  IRBuilder<> B(F.getContext());
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    B.SetInsertPoint(&I);
    if (Value *New = Rewrite(I, B)) {
      if (!I.use_empty())
        I.replaceAllUsesWith(New);
      I.eraseFromParent();
    }
  }
}

} // namespace svefold
