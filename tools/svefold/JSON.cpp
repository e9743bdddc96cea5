#include "tools/svefold/JSON.h"
#include "tools/svefold/Workspace.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace svefold {

/// LLVM's parser recurses, with no limit of its own.
static constexpr int MaxDepth = 100;

static bool nestsTooDeeply(StringRef Text) {
  int Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size() && Depth <= MaxDepth; ++At) {
    char C = Text[At];
    if (C == '"')
      InString = !InString;
    else if (InString)
      At += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > MaxDepth;
}

Expected<json::Value> readJSON(StringRef Path) {
  Expected<std::string> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  // PowerShell's `>` writes UTF-16.
  ArrayRef<char> Raw(Bytes->data(), Bytes->size());
  if (std::string Narrow;
      hasUTF16ByteOrderMark(Raw) && convertUTF16ToUTF8String(Raw, Narrow))
    *Bytes = Narrow;
  StringRef Text = *Bytes;
  Text.consume_front("\xEF\xBB\xBF");
  if (nestsTooDeeply(Text))
    return createStringError("'" + Path + "': the JSON is nested more than " +
                             Twine(MaxDepth) + " deep");
  Expected<json::Value> Value = json::parse(Text);
  if (!Value)
    return createFileError(Path, Value.takeError());
  return Value;
}

} // namespace svefold
