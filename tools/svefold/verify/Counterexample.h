// Shows a difference: in words and C values, and as a program.

#ifndef SVEFOLD_TOOLS_SVEFOLD_VERIFY_COUNTEREXAMPLE_H
#define SVEFOLD_TOOLS_SVEFOLD_VERIFY_COUNTEREXAMPLE_H

#include "tools/svefold/Workspace.h"
#include "tools/verifier/Verify.h"

namespace svefold::verify {

struct Counterexample {
  /// Gives the names and the types.
  const llvm::Function &F;
  llvm::StringRef OldName, NewName;
  const Difference &Found;

  /// A line for each argument, and for each stretch of memory.
  std::vector<std::string> inputs() const;
  /// What differs.
  std::string effect() const;
};

/// The vectors and scalars of \p Ty, each with its lanes at \p Length bits.
std::vector<std::pair<llvm::Type *, size_t>> fieldsOf(llvm::Type *Ty,
                                                      unsigned Length);

/// A C program that calls both functions, as -O0 compiles them, on that input.
llvm::Expected<std::string> reproducerOf(const Counterexample &Shown,
                                         const llvm::Function &New,
                                         const Workspace &Folder);

} // namespace svefold::verify

#endif
