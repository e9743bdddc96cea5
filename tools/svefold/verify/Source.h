// Reads a file as the IR that clang first makes of it, which no pass has
// touched.

#ifndef SVEFOLD_TOOLS_SVEFOLD_VERIFY_SOURCE_H
#define SVEFOLD_TOOLS_SVEFOLD_VERIFY_SOURCE_H

#include "tools/svefold/Workspace.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

namespace svefold::verify {

bool isIR(llvm::StringRef File);

/// For the optimiser, as a compile with \p Flags would hand it over.
llvm::Expected<std::unique_ptr<llvm::Module>>
readForOptimiser(llvm::StringRef File, CommandLine Flags,
                 const Workspace &Folder, llvm::LLVMContext &Context);

/// For its meaning: with a function for each of \p Names if the file has one,
/// locals in registers, and each `_x` form marked.
llvm::Expected<std::unique_ptr<llvm::Module>>
readForMeaning(llvm::StringRef File, CommandLine Flags,
               llvm::ArrayRef<std::string> Names, const Workspace &Folder,
               llvm::LLVMContext &Context);

/// The one function that \p Name means, as the source or the linker spells it.
llvm::Expected<llvm::Function *> findFunction(llvm::Module &M,
                                              llvm::StringRef Name);
/// Its name in the source, without parameters.
std::string nameOf(const llvm::Function &F);

/// From the debug information; null if there is none.
const llvm::DIType *declaredType(const llvm::Argument &Parameter);
/// The kind of number that \p Declared holds or points to, or null.
const llvm::DIBasicType *elementOf(const llvm::DIType *Declared);

} // namespace svefold::verify

#endif
