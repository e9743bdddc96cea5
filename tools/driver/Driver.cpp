// svefold-cc and svefold-c++: clang with the plugin.

#include "tools/driver/ClangCommand.h"
#include "tools/driver/NativeBuild.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;
using namespace svefold;

int main(int Count, char **Arguments) {
  ExitOnError Check(sys::path::filename(Arguments[0]).str() + ": error: ");
  CommandLine Given(Arguments + 1, Arguments + Count);
  if (asksForNativeBuild(Given))
    return Check(buildNatively(Language::SVEFOLD_LANGUAGE, Given));
  CommandLine Command =
      Check(clangCommand(Compiler::SVEFold, Language::SVEFOLD_LANGUAGE, Given));
  std::vector<char *> Pointers;
  for (std::string &Argument : Command)
    Pointers.push_back(Argument.data());
  Pointers.push_back(nullptr);
  execv(Pointers[0], Pointers.data());
  Check(createStringError("cannot run " + Command[0] + ": " + sys::StrError()));
}
