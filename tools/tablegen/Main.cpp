// svefold-tblgen: turns the table and the rules into C++ data.

#include "llvm/TableGen/Main.h"
#include "tools/tablegen/Emitters.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;

static TableGen::Emitter::Opt Names("gen-names", svefold::emitNames,
                                    "Enumerate primitives and rows");
static TableGen::Emitter::Opt Table("gen-table", svefold::emitTable,
                                    "Emit the table of intrinsics");
static TableGen::Emitter::Opt Rules("gen-rules", svefold::emitRules,
                                    "Emit the rules");
static TableGen::Emitter::Opt Prelude("gen-prelude", svefold::emitPrelude,
                                      "Embed the included files");

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  cl::ParseCommandLineOptions(Argc, Argv);
  return TableGenMain(Argv[0], TableGenMainFn());
}
