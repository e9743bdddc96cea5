// Binary decision diagrams: a normal form of Boolean functions, in which equal
// functions are the same node.

#ifndef SVEFOLD_COMBINE_IDIOMS_DIAGRAM_H
#define SVEFOLD_COMBINE_IDIOMS_DIAGRAM_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace svefold {

class Diagram {
public:
  /// A Boolean function.
  using Bit = uint32_t;
  static constexpr Bit False = 0, True = 1;

  /// After \p Budget steps the answers mean nothing; see exhausted.
  explicit Diagram(unsigned &Budget) : Budget(Budget) {}
  bool exhausted() const { return !Budget; }

  /// A new variable. Those of higher rank are decided first.
  Bit variable(int Rank) {
    return node(int64_t(Rank) * (int64_t(1) << 32) - int64_t(Nodes.size()),
                False, True);
  }

  Bit choose(Bit If, Bit Then, Bit Else) {
    if (Then == If)
      Then = True;
    if (Else == If)
      Else = False;
    if (If == True || Then == Else)
      return Then;
    if (If == False)
      return Else;
    if (Then == True && Else == False)
      return If;
    if (auto It = Chosen.find({If, Then, Else}); It != Chosen.end())
      return It->second;
    if (exhausted())
      return False;
    --Budget;
    int64_t Top =
        std::max({Nodes[If].Level, Nodes[Then].Level, Nodes[Else].Level});
    auto Side = [&](bool Set) {
      auto Of = [&](Bit B) {
        return Nodes[B].Level != Top ? B : Set ? Nodes[B].High : Nodes[B].Low;
      };
      return choose(Of(If), Of(Then), Of(Else));
    };
    Bit Low = Side(false), High = Side(true);
    Bit Result = node(Top, Low, High);
    return Chosen[{If, Then, Else}] = Result;
  }
  Bit negation(Bit A) { return choose(A, False, True); }
  Bit both(Bit A, Bit B) { return choose(A, B, False); }
  Bit either(Bit A, Bit B) { return choose(A, True, B); }
  Bit differ(Bit A, Bit B) { return choose(A, negation(B), B); }

private:
  struct Node {
    int64_t Level;
    Bit Low, High;
  };
  Bit node(int64_t Level, Bit Low, Bit High) {
    if (Low == High)
      return Low;
    auto [It, IsNew] = Unique.try_emplace({Level, Low, High}, Nodes.size());
    if (IsNew)
      Nodes.push_back({Level, Low, High});
    return It->second;
  }

  unsigned &Budget;
  llvm::SmallVector<Node, 0> Nodes = {{INT64_MIN, False, False},
                                      {INT64_MIN, True, True}};
  llvm::DenseMap<std::tuple<int64_t, Bit, Bit>, Bit> Unique;
  llvm::DenseMap<std::tuple<Bit, Bit, Bit>, Bit> Chosen;
};

} // namespace svefold

#endif
