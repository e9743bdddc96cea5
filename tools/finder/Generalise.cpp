#include "tools/finder/Generalise.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace svefold::finder {

using Node = Expression::Node;

namespace {
enum class Constants { Any, ByWidth, Exact };

class Speller {
public:
  Speller(const Expression &E, Constants How) : E(E), How(How) {}
  /// Empty if a constant of the result follows from none of the pattern's.
  std::string rule(StringRef Condition);
  /// That each constant of the pattern that is a shift amount stays one.
  std::string amountsInRange() const;

private:
  struct Variable {
    std::string Name;
    Format Ty;
    uint64_t Value;
    bool IsAmount;
  };
  std::string spell(unsigned Index, bool InPattern, const Row *User);
  std::string number(const Node &N) const;
  std::string variableFor(const Node &N, const Row &User);
  std::optional<std::string> derived(const Node &N) const;

  const Expression &E;
  Constants How;
  SmallVector<uint64_t, 4> Leaves;
  SmallVector<Variable, 4> Variables;
  bool Failed = false;
};
} // namespace

std::string Speller::number(const Node &N) const {
  unsigned Bits = N.Ty.Bits;
  if (N.Ty.isFloat()) {
    LLVMContext Context;
    Type *Element = N.Ty.in(Context)->getScalarType();
    SmallString<24> Text;
    APFloat Value(Element->getFltSemantics(), APInt(Bits, N.Value));
    APFloat(Value.convertToDouble()).toString(Text);
    return "(fp \"" + Text.str().ltrim('+').lower() + "\")";
  }
  if (How != Constants::Exact && N.Ty.Lanes && Bits > 1) {
    const std::pair<uint64_t, const char *> Relative[] = {
        {Bits, "width"},
        {Bits - 1, "(sub width, 1)"},
        {Bits / 2, "(lshr width, 1)"},
        {maxIntN(Bits), "intmax"},
        {maxIntN(Bits) + uint64_t(1), "intmin"},
        {maxUIntN(Bits / 2), "(lshr -1, (lshr width, 1))"}};
    for (auto [Value, Text] : Relative)
      if (Value == N.Value)
        return Text;
  }
  int64_t Signed = SignExtend64(N.Value, Bits);
  return isInt<12>(Signed) ? itostr(Signed) : "0x" + utohexstr(N.Value, true);
}

std::string Speller::variableFor(const Node &N, const Row &User) {
  for (const Variable &V : Variables)
    if (V.Ty == N.Ty && V.Value == N.Value)
      return V.Name;
  Variables.push_back({std::string{'$', char('c' + Variables.size())}, N.Ty,
                       N.Value, User.Immediate == ImmediateKind::Shift});
  return "imm:" + Variables.back().Name;
}

/// The constant \p N of the result, as at most one operation on the pattern's.
std::optional<std::string> Speller::derived(const Node &N) const {
  std::optional<std::string> Text;
  auto Try = [&](const Variable &From, uint64_t Value, const std::string &As) {
    bool IsImmediate = !N.Ty.Lanes && !N.Ty.isFloat();
    if (Text || (Value & maxUIntN(From.Ty.Bits)) != N.Value)
      return;
    if (From.Ty == N.Ty)
      Text = As;
    else if (IsImmediate && !From.Ty.isFloat())
      Text = formatv("(ucast {0}, i{1})", As, unsigned(N.Ty.Bits));
  };
  for (const Variable &C : Variables)
    Try(C, C.Value, C.Name);
  for (const Variable &C : Variables) {
    if (C.Ty.isFloat())
      continue;
    auto Of = [&](const char *Form, StringRef Other = "") {
      return formatv(/*Validate=*/false, Form, C.Name, Other).str();
    };
    Try(C, -C.Value, Of("(neg {0})"));
    Try(C, ~C.Value, Of("(not {0})"));
    Try(C, C.Value + 1, Of("(add {0}, 1)"));
    Try(C, C.Value - 1, Of("(sub {0}, 1)"));
    for (const Variable &D : Variables) {
      if (D.Ty != C.Ty || &D == &C)
        continue;
      Try(C, C.Value + D.Value, Of("(add {0}, {1})", D.Name));
      Try(C, C.Value - D.Value, Of("(sub {0}, {1})", D.Name));
      Try(C, C.Value * D.Value, Of("(mul {0}, {1})", D.Name));
      if (D.IsAmount && D.Value < C.Ty.Bits) {
        Try(C, C.Value << D.Value, Of("(shift_left {0}, {1})", D.Name));
        Try(C, C.Value >> D.Value, Of("(shift_right {0}, {1})", D.Name));
      }
    }
  }
  return Text;
}

std::string Speller::spell(unsigned Index, bool InPattern, const Row *User) {
  const Node &N = E[Index];
  if (N.Kind == Node::Leaf) {
    // Leaves are named as they are met, so that equal rules read the same.
    if (!is_contained(Leaves, N.Value))
      Leaves.push_back(N.Value);
    return {'$', char('x' + (find(Leaves, N.Value) - Leaves.begin()))};
  }
  if (N.Kind == Node::Literal) {
    if (How != Constants::Any || !N.Value)
      return number(N);
    if (InPattern)
      return variableFor(N, *User);
    std::optional<std::string> Text = derived(N);
    Failed |= !Text && !isInt<2>(SignExtend64(N.Value, N.Ty.Bits));
    return Text.value_or(number(N));
  }
  const Row &R = row(RowId(N.Value));
  SmallVector<std::string, 4> Args;
  for (unsigned Arg : N.Args)
    Args.push_back(spell(Arg, InPattern, &R));
  return formatv("({0} {1})", R.Name, join(Args, ", "));
}

std::string Speller::rule(StringRef Condition) {
  std::string Pattern = spell(E.Root, true, nullptr);
  std::string Result = spell(E.Nodes.size() - 1, false, nullptr);
  if (E.Nodes.back().Kind != Node::Row)
    Result = "(just " + Result + ")";
  return Failed ? ""
                : Pattern + ", " + Result +
                      (Condition.empty() ? "" : ", " + Condition.str());
}

std::string Speller::amountsInRange() const {
  std::string Condition;
  for (const Variable &V : Variables)
    if (V.IsAmount) {
      std::string Fits = "(between " + V.Name + ", 1, (sub width, 1))";
      Condition =
          Condition.empty() ? Fits : "(and " + Condition + ", " + Fits + ")";
    }
  return Condition;
}

/// The width of the lanes of the first leaf of the pattern, which is $x.
static unsigned bitsOfFirstLeaf(const Expression &E) {
  const Node *First = &E[E.Root];
  auto HasLeaf = [&](unsigned Index, auto &Again) -> bool {
    return E[Index].Kind == Node::Leaf ||
           any_of(E[Index].Args,
                  [&](unsigned Arg) { return Again(Arg, Again); });
  };
  while (First->Kind != Node::Leaf)
    First = &E[*find_if(First->Args,
                        [&](unsigned Arg) { return HasLeaf(Arg, HasLeaf); })];
  return First->Ty.Bits;
}

std::vector<std::string> spellRules(const Expression &E) {
  std::vector<std::string> Rules;
  auto Add = [&](Constants How, StringRef Condition) {
    std::string Text = Speller(E, How).rule(Condition);
    if (!Text.empty() && !is_contained(Rules, Text))
      Rules.push_back(std::move(Text));
  };
  Speller General(E, Constants::Any);
  General.rule("");
  unsigned Bits = bitsOfFirstLeaf(E);
  Add(Constants::Any, "");
  Add(Constants::Any, General.amountsInRange());
  // The solver may give up on wider lanes alone.
  if (Bits < 64)
    Add(Constants::Any, formatv("(ule (bitsof $x), {0})", Bits).str());
  Add(Constants::ByWidth, "");
  Add(Constants::Exact, "");
  Add(Constants::Exact, formatv("(eq (bitsof $x), {0})", Bits).str());
  return Rules;
}

std::string nameRule(const Expression &E) {
  auto RowsAmong = [&](size_t From, size_t To) {
    SmallVector<std::string, 4> Names;
    while (To-- > From)
      if (E[To].Kind == Node::Row)
        Names.push_back(row(RowId(E[To].Value)).Name.lower());
    return Names.empty() ? "known" : join(Names, "_");
  };
  return RowsAmong(0, E.Root + 1) + "_is_" +
         RowsAmong(E.Root + 1, E.Nodes.size());
}

} // namespace svefold::finder
