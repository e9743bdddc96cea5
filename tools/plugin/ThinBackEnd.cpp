// Clang's distributed ThinLTO back end (`-fthinlto-index`) does not pass its
// plugins on to LLVM. Preloaded, the plugin takes that one call and adds
// itself. Loaded in the usual way, it comes after LLVM and this is never
// called.

#include "llvm/LTO/LTOBackend.h"
#include <dlfcn.h>

using namespace llvm;

Error lto::thinBackend(const Config &C, unsigned Task, AddStreamFn AddStream,
                       Module &M, const ModuleSummaryIndex &CombinedIndex,
                       const FunctionImporter::ImportMapTy &ImportList,
                       const GVSummaryMapTy &DefinedGlobals,
                       MapVector<StringRef, BitcodeModule> *ModuleMap,
                       bool CodeGenOnly, AddStreamFn IRAddStream,
                       const std::vector<uint8_t> &CmdArgs) {
  Dl_info Self;
  dladdr(reinterpret_cast<void *>(&thinBackend), &Self);
  // A Config cannot be copied, and clang's is a variable made for this call.
  if (C.PassPlugins.empty())
    const_cast<Config &>(C).PassPlugins.emplace_back(Self.dli_fname);
  auto *InLLVM = reinterpret_cast<decltype(&thinBackend)>(
      dlsym(RTLD_NEXT, Self.dli_sname));
  return InLLVM(C, Task, std::move(AddStream), M, CombinedIndex, ImportList,
                DefinedGlobals, ModuleMap, CodeGenOnly, std::move(IRAddStream),
                CmdArgs);
}
