// A workaround for one fault of stock LLVM. Each is one file in faults/, which
// the build finds by itself. The file's header names the LLVM versions that
// need it and its reproducers in test/faults; a test fails once those pass
// without it.

#ifndef SVEFOLD_WORKAROUNDS_WORKAROUND_H
#define SVEFOLD_WORKAROUNDS_WORKAROUND_H

#include "llvm/ADT/FunctionExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace svefold {

/// An intrinsic that LLVM must not fold, and an argument without which it
/// cannot.
struct Misfolded {
  llvm::Intrinsic::ID Callee;
  unsigned Argument;
};

/// Overrides the hooks that it needs, which come in the order of the pipeline.
/// No hook may change the control flow.
class Workaround {
public:
  virtual ~Workaround() = default;

  /// These get stand-ins (intrinsics/StandIns.h) while the optimiser runs.
  virtual llvm::ArrayRef<Misfolded> misfolded() const { return {}; }
  /// Before the first simplification of a compile or a link with SVE code.
  virtual void open(llvm::Function &F) const {}

  /// The class names of the stock passes that the next two hooks surround, in
  /// modules with SVE code.
  virtual llvm::ArrayRef<llvm::StringLiteral> guardedPasses() const {
    return {};
  }
  virtual bool skipsPass(const llvm::Function &F) const { return false; }
  /// Returns what to do after the pass, if anything.
  using Afterwards = llvm::unique_function<void()>;
  virtual Afterwards beforePass(llvm::Function &F) const { return nullptr; }
  /// Whether beforePass() is needed in native builds too.
  virtual bool guardsHost() const { return false; }

  /// Right after the target's loop idioms were tried on \p L, in any code.
  virtual void afterLoopIdioms(llvm::Loop &L) const {}

  /// After the last simplification, in each function that has vectors and may
  /// use SVE, if only because the vectoriser does.
  virtual void close(llvm::Function &F) const {}
  /// After close(), unless a link is to optimise \p F again.
  virtual void release(llvm::Function &F) const {}
  /// Whether close() is needed at -O0 too.
  virtual bool closesUnoptimised() const { return false; }
};

/// Ends the file of a workaround; \p Class has the name of the file.
#define SVEFOLD_WORKAROUND(Class)                                              \
  extern const Workaround *const The##Class;                                   \
  static const Class Only##Class;                                              \
  const Workaround *const The##Class = &Only##Class

using Workarounds = llvm::SmallVector<const Workaround *, 0>;

/// With a file's name after it in Options::Disable, turns a workaround off.
constexpr llvm::StringLiteral WorkaroundPrefix = "workaround:";

/// The workarounds that \p Disabled leaves on.
llvm::Expected<Workarounds>
chooseWorkarounds(llvm::ArrayRef<std::string> Disabled);

/// Calls \p Rewrite on each instruction of \p F, with a builder in front of it.
/// A value that it returns takes the instruction's place.
void rewriteInstructions(
    llvm::Function &F,
    llvm::function_ref<llvm::Value *(llvm::Instruction &, llvm::IRBuilder<> &)>
        Rewrite);

} // namespace svefold

#endif
