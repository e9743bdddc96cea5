#include "tools/driver/Toolchain.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace svefold {

static const std::string Major = std::to_string(LLVM_VERSION_MAJOR);

Expected<std::string> findLLVMTool(StringRef Name, StringRef Package) {
  if (auto Path = sys::findProgramByName(Name, {SVEFOLD_LLVM_BIN}))
    return *Path;
  return createStringError("cannot find " + Name +
                           " in " SVEFOLD_LLVM_BIN "; install " + Package +
                           "-" + Major);
}

Expected<std::string> findClang() {
  std::string Chosen = sys::Process::GetEnv("SVEFOLD_CLANG").value_or("");
  if (Chosen.empty())
    return findLLVMTool("clang", "clang");
  auto Path = sys::findProgramByName(Chosen);
  if (!Path || !sys::fs::can_execute(*Path))
    return createStringError("cannot find " + Chosen +
                             ", which SVEFOLD_CLANG names");
  // Asking a driver for its version would start drivers without end.
  if (SmallString<256> Real; !sys::fs::real_path(*Path, Real) &&
                             sys::path::filename(Real).starts_with("svefold-c"))
    return createStringError("SVEFOLD_CLANG must name clang, not " + Real);
  Expected<Captured> Answer = capture({*Path, "-dumpversion"});
  if (!Answer)
    return Answer.takeError();
  StringRef Version = StringRef(Answer->Output).split('\n').first;
  if (Version.split('.').first != Major)
    return createStringError(
        Chosen + " has version " + Version +
        ", but SVEFold was built for LLVM " + Major +
        "; unset SVEFOLD_CLANG to use clang " + Major +
        ", or see \"Other compilers\" in docs/toolchains.md");
  return *Path;
}

std::string besideThisProgram(StringRef Folder, StringRef Name) {
  SmallString<256> Path(sys::path::parent_path(sys::path::parent_path(
      sys::fs::getMainExecutable("", reinterpret_cast<void *>(&findPlugin)))));
  sys::path::append(Path, Folder, Name);
  return std::string(Path);
}

Expected<std::string> findPlugin() {
  std::string Path = besideThisProgram("lib", "SVEFold.so");
  if (!sys::fs::exists(Path))
    return createStringError("cannot find the plugin " + Path);
  return Path;
}

Expected<CommandLine> expandResponseFiles(ArrayRef<std::string> Arguments,
                                          StringRef Directory) {
  SmallVector<const char *> Words;
  for (const std::string &Argument : Arguments)
    Words.push_back(Argument.c_str());
  BumpPtrAllocator Strings;
  if (Error Failure = cl::ExpansionContext(Strings, cl::TokenizeGNUCommandLine)
                          .setCurrentDir(Directory)
                          .expandResponseFiles(Words))
    return Failure;
  return CommandLine(Words.begin(), Words.end());
}

Expected<Captured> capture(ArrayRef<std::string> Command) {
  SmallString<128> Log;
  if (std::error_code Failure =
          sys::fs::createTemporaryFile("svefold", "log", Log))
    return createFileError(Log, Failure);
  FileRemover Remover(Log);
  std::string Failure;
  int Status = sys::ExecuteAndWait(
      Command[0], SmallVector<StringRef>(Command), std::nullopt,
      {StringRef(), Log.str(), Log.str()}, 0, 0, &Failure);
  if (Status < 0)
    return createStringError(Command[0] + " failed: " + Failure);
  auto Output = MemoryBuffer::getFile(Log);
  if (!Output)
    return createFileError(Log, Output.getError());
  return Captured{Status, (*Output)->getBuffer().str()};
}

} // namespace svefold
