// Two hidden options for `svefold bisect`: one lists the changes that SVEFold
// makes, and one stops them after a number.

#include "tools/plugin/ChangeLimit.h"
#include "intrinsics/Changes.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace svefold {

static cl::opt<uint64_t> Limit("svefold-change-limit", cl::Hidden,
                               cl::init(UINT64_MAX),
                               cl::desc("Make only this many changes"));
static cl::opt<std::string>
    LogFile("svefold-change-log", cl::Hidden,
            cl::desc("Append a line of JSON to this file for each change"));

static std::string text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

static json::Value toJSON(const Change &C) {
  json::Array Places;
  // Code that was merged or moved has line 0.
  for (const DILocation *At = C.Where; At; At = At->getInlinedAt())
    if (const DISubprogram *In = At->getScope()->getSubprogram())
      Places.push_back(
          json::Object{{"file", text(At->getFilename())},
                       {"line", At->getLine() ? At->getLine() : In->getLine()},
                       {"function", text(In->getName())}});
  if (const DISubprogram *In = C.In.getSubprogram(); In && Places.empty())
    Places.push_back(json::Object{{"file", text(In->getFilename())},
                                  {"line", In->getLine()},
                                  {"function", text(In->getName())}});
  static constexpr const char *Kinds[] = {"rewrite", "lowering", "loop"};
  return json::Object{{"kind", Kinds[C.Is]},
                      {"name", C.Name},
                      {"symbol", text(C.In.getName())},
                      {"places", std::move(Places)}};
}

namespace {
struct Limiter : ChangeListener {
  bool allows(const Change &C) override {
    if (Made == Limit)
      return false;
    ++Made;
    // The linker ends without running destructors.
    if (Log)
      (*Log << toJSON(C) << '\n').flush();
    return true;
  }

  uint64_t Made = 0;
  std::optional<raw_fd_ostream> Log;
};
} // namespace

Error limitChangesIfAsked() {
  static Limiter Single;
  if (ChangeListener::Current ||
      (!Limit.getNumOccurrences() && LogFile.empty()))
    return Error::success();
  ChangeListener::Current = &Single;
  std::error_code Failure;
  if (!LogFile.empty())
    Single.Log.emplace(LogFile, Failure, sys::fs::OF_Append);
  return Failure ? createFileError(LogFile, Failure) : Error::success();
}

} // namespace svefold
