#include "tools/svefold/program/Output.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>
#include <fstream>

using namespace llvm;

namespace svefold {

/// More than the longest number that printf makes of a double by default.
static constexpr size_t Margin = 512;

Expected<Tolerance> Tolerance::parse(StringRef Text) {
  auto Read = [](StringRef Part, double &Into) {
    return to_float(Part, Into) && !Part.empty() && std::isfinite(Into) &&
           Into >= 0;
  };
  Tolerance Result;
  auto [First, Second] = Text.split(',');
  if (!Read(First, Result.Relative) ||
      (Text.contains(',') && !Read(Second, Result.Absolute)) ||
      Result.Relative >= 1)
    return createStringError("bad tolerance '" + Text +
                             "'; give a relative one below 1, as in 1e-5, or "
                             "an absolute one too, as in 1e-5,1e-9");
  return Result;
}

namespace {
/// A place in a file, with the text on both sides of it.
class Cursor {
public:
  explicit Cursor(StringRef Path) : File(Path.str(), std::ios::binary) {
    advance(0);
  }
  bool failed() const { return !File.is_open() || File.bad(); }

  /// Each holds at least Margin bytes, where the file has them.
  StringRef behind() const { return StringRef(Window).take_front(At); }
  StringRef ahead() const { return StringRef(Window).drop_front(At); }

  void advance(size_t Bytes) {
    constexpr size_t Chunk = 1 << 18;
    At += Bytes;
    if (ahead().size() >= Margin || !File)
      return;
    Window.erase(0, At - std::min(At, Margin));
    At = std::min(At, Margin);
    size_t Kept = Window.size();
    Window.resize(Kept + Chunk);
    Window.resize(Kept + File.read(&Window[Kept], Chunk).gcount());
  }

  /// The part of the current line that is near the place.
  std::string excerpt() const {
    constexpr size_t Reach = 100;
    StringRef Before = behind().take_back(Reach);
    std::string Text;
    raw_string_ostream(Text)
        .write_escaped(Before.substr(Before.rfind('\n') + 1))
        .write_escaped(ahead().take_front(Reach).split('\n').first);
    return Text;
  }

private:
  std::ifstream File;
  std::string Window;
  size_t At = 0;
};

struct Number {
  double Value;
  bool IsInteger;
  /// How far it reaches past the cursor.
  size_t Rest;
};
} // namespace

/// The number that starts \p Back bytes before the cursor, after any padding.
static std::optional<Number> numberAt(const Cursor &C, size_t Back) {
  std::string Text = (C.behind().take_back(Back) +
                      C.ahead().take_front(Margin).split('\n').first)
                         .str();
  char *End;
  double Value = strtod(Text.c_str(), &End);
  StringRef Spelling(Text.data(), End - Text.data());
  if (Spelling.empty() || Spelling.size() < Back)
    return std::nullopt;
  StringRef Marks = Spelling.contains_insensitive("0x") ? "pP" : ".eEnN";
  return Number{Value, Spelling.find_first_of(Marks) == StringRef::npos,
                Spelling.size() - Back};
}

static bool areClose(Number A, Number B, Tolerance Allowed) {
  // Counts and hashes must stay exact.
  if (A.IsInteger && B.IsInteger)
    return false;
  if (!std::isfinite(A.Value) || !std::isfinite(B.Value))
    return std::isnan(A.Value) && std::isnan(B.Value);
  double Scale = std::max(std::abs(A.Value), std::abs(B.Value));
  return std::abs(A.Value - B.Value) <=
         std::max(Allowed.Relative * Scale, Allowed.Absolute);
}

/// Moves both cursors past the numbers in which they differ, if those are
/// close. The last \p Shared bytes behind them are equal.
static bool skipCloseNumbers(Cursor &A, Cursor &B, size_t Shared,
                             Tolerance Allowed) {
  StringRef Before = A.behind().take_back(std::min(Shared, Margin));
  // The earliest start that gives numbers is the whole number's.
  size_t Back = Before.size() -
                (Before.find_last_not_of("0123456789abcdefABCDEFxXpP.+-") + 1);
  for (++Back; Back--;) {
    std::optional<Number> X = numberAt(A, Back), Y = numberAt(B, Back);
    if (!X || !Y || X->Rest + Y->Rest == 0)
      continue;
    // Digits within a word, as in a hash, are no number.
    auto GoesOn = [](const Cursor &C, Number N) {
      StringRef After = C.ahead().drop_front(N.Rest);
      return !After.empty() && isHexDigit(After[0]);
    };
    StringRef Lead = Before.drop_back(Back);
    if ((!Lead.empty() && isAlnum(Lead.back())) || GoesOn(A, *X) ||
        GoesOn(B, *Y) || !areClose(*X, *Y, Allowed))
      return false;
    A.advance(X->Rest);
    B.advance(Y->Rest);
    return true;
  }
  return false;
}

Expected<std::string> compareOutputs(StringRef Got, StringRef Want,
                                     Tolerance Allowed) {
  Cursor A(Got), B(Want);
  for (uint64_t Line = 1, Shared = 0;;) {
    if (A.failed() || B.failed())
      return createFileError(A.failed() ? Got : Want, errnoAsErrorCode());
    StringRef X = A.ahead(), Y = B.ahead();
    if (X.empty() && Y.empty())
      return "";
    if (size_t Same = X == Y ? X.size() : mismatch(X, Y).first - X.begin()) {
      Line += X.take_front(Same).count('\n');
      Shared += Same;
      A.advance(Same);
      B.advance(Same);
      continue;
    }
    if ((Allowed.Relative || Allowed.Absolute) &&
        skipCloseNumbers(A, B, std::exchange(Shared, 0), Allowed))
      continue;
    if (A.excerpt() == B.excerpt())
      return formatv("the output {0} at line {1}",
                     X.empty() ? "ends early" : "goes on past the end", Line);
    return formatv("line {0} is \"{1}\", not \"{2}\"", Line, A.excerpt(),
                   B.excerpt());
  }
}

Error copyOutput(StringRef File, raw_ostream &To) {
  Cursor From(File);
  for (; !From.ahead().empty(); From.advance(From.ahead().size()))
    To << From.ahead();
  To.flush();
  return From.failed() ? createFileError(File, errnoAsErrorCode())
                       : Error::success();
}

} // namespace svefold
