#include "tools/svefold/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace svefold {

size_t outputWidth() {
  unsigned Columns = sys::Process::StandardOutColumns();
  return Columns ? std::max(Columns, 40u) : 80;
}

std::vector<std::string> wrap(const Twine &Text, size_t Width,
                              StringRef Margin) {
  assert(Width > Margin.size() + 4 && "no room for a character");
  std::string Plain = Text.str();
  std::replace_if(
      Plain.begin(), Plain.end(),
      [](unsigned char C) { return C < ' ' || C == 0x7F; }, ' ');
  std::vector<std::string> Lines;
  StringRef Rest = Plain, Lead;
  while (Lead.size() + Rest.size() > Width) {
    size_t Room = Width - Lead.size();
    size_t End = Rest.rfind(' ', Room + 1);
    if (End == StringRef::npos || Rest.take_front(End).trim().empty())
      // Not within a UTF-8 character.
      for (End = Room; End > Room - 3 && (Rest[End] & 0xC0) == 0x80;)
        --End;
    Lines.push_back((Lead + Rest.take_front(End).rtrim()).str());
    Rest = Rest.drop_front(End).ltrim();
    Lead = Margin;
  }
  if (!Rest.empty() || Lines.empty())
    Lines.push_back((Lead + Rest).str());
  return Lines;
}

void printWrapped(raw_ostream &OS, const Twine &Text, size_t Indent) {
  for (const std::string &Line :
       wrap(Text, outputWidth(), std::string(Indent, ' ')))
    OS << Line << '\n';
}

std::string withCommas(uint64_t Number) { return formatv("{0:N}", Number); }

// LLVM's tokeniser reads backslashes within quotes as response files do, and
// drops empty words.
std::vector<std::string> splitCommand(StringRef Command) {
  std::vector<std::string> Words;
  bool InWord = false;
  char Quote = 0;
  for (size_t At = 0; At < Command.size(); ++At) {
    char C = Command[At];
    if (!Quote && isSpace(C)) {
      InWord = false;
      continue;
    }
    if (!std::exchange(InWord, true))
      Words.emplace_back();
    bool Escapes = C == '\\' && At + 1 < Command.size() &&
                   (!Quote || (Quote == '"' &&
                               StringRef("\"\\$`").contains(Command[At + 1])));
    if (Escapes)
      Words.back() += Command[++At];
    else if (Quote ? C == Quote : C == '"' || C == '\'')
      Quote = Quote ? 0 : C;
    else
      Words.back() += C;
  }
  return Words;
}

} // namespace svefold
