// Runs LLVM's tools on modules, in a temporary folder. A tool that fails for no
// one function's sake ends the test.

#ifndef SVEFOLD_TEST_DIFFERENTIAL_BENCH_H
#define SVEFOLD_TEST_DIFFERENTIAL_BENCH_H

#include "tools/driver/Toolchain.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/Module.h"

namespace svefold {

/// A module for AArch64 Linux.
std::unique_ptr<llvm::Module> newModule(llvm::LLVMContext &Context);
/// Adds a function with one empty block, for any vector length.
llvm::Function *newFunction(llvm::Module &M, llvm::FunctionType *Signature,
                            const llvm::Twine &Name, llvm::StringRef Features);
/// Makes \p F return at once.
void makeEmpty(llvm::Function &F);

class Bench {
public:
  Bench();
  ~Bench();

  std::string path(const llvm::Twine &Name) const;
  void write(const llvm::Twine &Name, llvm::StringRef Contents) const;
  std::string read(const llvm::Twine &Name) const;
  /// \p Command starts with the name of one of LLVM's tools, or with a path.
  void run(CommandLine Command) const;

  /// \p M after opt. The plugin is loaded if \p WithPlugin.
  std::unique_ptr<llvm::Module> optimise(const llvm::Module &M, bool WithPlugin,
                                         const CommandLine &Flags) const;
  /// Runs llc, making the file \p Output. Each function that crashes it is
  /// emptied, and given to \p Crashed.
  void compile(llvm::Module &M, const CommandLine &Flags,
               const llvm::Twine &Output,
               llvm::function_ref<void(llvm::Function &)> Crashed) const;

  /// Writes \p M as bitcode, and gives the file's path.
  std::string save(const llvm::Module &M,
                   const llvm::Twine &Name = "in.bc") const;

private:
  Captured attempt(CommandLine Command) const;

  llvm::SmallString<128> Folder;
};

} // namespace svefold

#endif
