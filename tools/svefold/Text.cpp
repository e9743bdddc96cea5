#include "tools/svefold/Text.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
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

/// Leaves out what is nested deeper than \p Limit. Parentheses count double,
/// since template arguments say more than parameters.
static std::string elideBelow(StringRef Name, size_t Limit) {
  constexpr size_t WorthEliding = 6;
  struct Group {
    size_t Start, Depth;
  };
  SmallVector<Group> Open;
  std::string Text;
  for (StringRef Rest = Name; !Rest.empty();) {
    StringRef Token = Rest.take_front();
    if (Rest.starts_with("operator"))
      Token = Rest.take_front(Rest.find_first_not_of("<=>-", 8));
    for (StringRef Word : {"(anonymous namespace)", "->"})
      if (Rest.starts_with(Word))
        Token = Word;
    Rest = Rest.drop_front(Token.size());
    if ((Token == ">" || Token == ")") && !Open.empty())
      if (Group Closed = Open.pop_back_val();
          Closed.Depth > Limit && Text.size() - Closed.Start >= WorthEliding)
        Text.replace(Closed.Start, std::string::npos, "...");
    Text += Token;
    if (Token == "<" || Token == "(")
      Open.push_back({Text.size(), (Open.empty() ? 0 : Open.back().Depth) +
                                       (Token == "(" ? 2 : 1)});
  }
  return Text;
}

static std::string elideToFit(const std::string &Name, size_t Width) {
  if (Name.size() <= Width)
    return Name;
  std::string Best = elideBelow(Name, 0);
  for (size_t Limit = 1;; ++Limit) {
    std::string Fuller = elideBelow(Name, Limit);
    if (Fuller.size() > Width)
      return Best;
    Best = Fuller;
  }
}

std::vector<std::string> abbreviate(ArrayRef<std::string> Names, size_t Width) {
  std::vector<std::string> Short(Names.size());
  auto Unsettled = to_vector(seq(Names.size()));
  for (; !Unsettled.empty(); Width *= 2) {
    StringMap<unsigned> Uses;
    for (size_t Index : Unsettled)
      ++Uses[Short[Index] = elideToFit(Names[Index], Width)];
    erase_if(Unsettled, [&](size_t Index) {
      return Uses[Short[Index]] == 1 || Short[Index] == Names[Index];
    });
  }
  return Short;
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
