// The pass plugin: command-line options and the entry point.

#include "pipeline/Pipeline.h"
#include "svefold/SVEFold.h"
#include "tools/plugin/ChangeLimit.h"
#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include <dlfcn.h>

using namespace llvm;
using svefold::Lowering;

static cl::opt<Lowering>
    Lower("svefold-lower", cl::desc("Which SVE intrinsics become generic IR"),
          cl::init(Lowering::Profitable),
          cl::values(clEnumValN(Lowering::Profitable, "profitable",
                                "Those that compile at least as well"),
                     clEnumValN(Lowering::None, "none", "None"),
                     clEnumValN(Lowering::All, "all", "Every defined one"),
                     clEnumValN(Lowering::VP, "vp",
                                "Every defined one, predicated as llvm.vp.*")));
static cl::list<std::string> Disable("svefold-disable", cl::CommaSeparated,
                                     cl::desc("Rules and groups to turn off"));
static cl::list<std::string> Only("svefold-only", cl::CommaSeparated,
                                  cl::desc("The only rules and groups to use"));
static cl::list<std::string>
    Skip("svefold-skip", cl::CommaSeparated,
         cl::desc("Globs for the functions to keep as written"));
static cl::opt<bool>
    Search("svefold-search",
           cl::desc("Choose loop candidates by modelling their machine code"));
static cl::list<unsigned>
    Multiversion("svefold-multiversion", cl::CommaSeparated,
                 cl::desc("Vector lengths, in bits, to specialise loops for"));
static cl::opt<bool>
    ScrambleInactive("svefold-scramble-inactive",
                     cl::desc("Fill the unspecified lanes of _x results"));
static cl::list<std::string>
    Rules("svefold-rules", cl::value_desc("file"),
          cl::desc("Load the rules that 'svefold prove' wrote"));
static cl::opt<std::string>
    NativeHost("svefold-native-host", cl::Hidden,
               cl::desc("BITS,CPU,FEATURES: the drivers' --svefold-native"));

static svefold::Options commandLineOptions() {
  svefold::Options Opts;
  Opts.Lower = Lower;
  Opts.Disable = Disable;
  Opts.Only = Only;
  Opts.Skip = Skip;
  Opts.Search = Search;
  Opts.Multiversion = Multiversion;
  Opts.ScrambleInactive = ScrambleInactive;
  Opts.Rules = Rules;
  return Opts;
}

/// Another major would crash in the first callback.
static Error checkHostVersion() {
  // The global scope gives the host's definitions before our own library's.
  void *InHost = dlsym(RTLD_DEFAULT, "LLVMContextCreate");
  // Usually they are one library, which saves the slow dladdr.
  if (InHost == dlsym(RTLD_NEXT, "LLVMContextCreate"))
    return Error::success();
  // LLVM before 16 has no LLVMGetVersion, so ours may still be the one found.
  void *GetVersion = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
  Dl_info Host, Answering;
  if (!dladdr(InHost, &Host))
    return Error::success();
  unsigned Major = 0;
  if (dladdr(GetVersion, &Answering) && Answering.dli_fbase == Host.dli_fbase)
    reinterpret_cast<decltype(&LLVMGetVersion)>(GetVersion)(&Major, nullptr,
                                                            nullptr);
  if (Major == LLVM_VERSION_MAJOR)
    return Error::success();
  return createStringError(formatv(
      "the plugin needs LLVM {0}, but was loaded into {1}\n"
      "Compile with svefold-cc or clang-{0}. To keep an older clang, add '-c "
      "-emit-llvm -Xclang -disable-llvm-passes' in place of the plugin, and "
      "give the bitcode to svefold-cc.",
      LLVM_VERSION_MAJOR,
      Major ? "LLVM " + std::to_string(Major) : Host.dli_fname));
}

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo llvmGetPassPluginInfo() {
  ExitOnError("svefold: error: ")(checkHostVersion());
  return {LLVM_PLUGIN_API_VERSION, "SVEFold", LLVM_VERSION_STRING,
          [](PassBuilder &PB) {
            ExitOnError("svefold: error: ")(svefold::limitChangesIfAsked());
            if (!NativeHost.empty())
              return svefold::registerNativePasses(PB, NativeHost);
            ExitOnError("svefold: error: ")(
                svefold::registerPasses(PB, commandLineOptions()));
          }};
}
