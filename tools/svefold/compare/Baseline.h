// A saved comparison, and what has changed in SVEFold's build since.

#ifndef SVEFOLD_TOOLS_SVEFOLD_COMPARE_BASELINE_H
#define SVEFOLD_TOOLS_SVEFOLD_COMPARE_BASELINE_H

#include "tools/svefold/compare/Comparison.h"

namespace svefold {

class Baseline {
public:
  struct Change {
    /// Such as "blend: 100 -> 150 modelled cycles (+50.0%)".
    std::string Text;
    double Percent;
  };

  /// Fails unless the file has figures for this core and length.
  static llvm::Expected<Baseline> read(llvm::StringRef Path,
                                       llvm::StringRef CPU, unsigned Bits);

  /// For each function that both have, and for the total.
  llvm::Expected<std::vector<Change>> changes(const Comparison &Now) const;

  struct Saved {
    double Instructions;
    std::optional<double> Cycles;
  };

private:
  std::map<std::string, Saved> Functions;
};

} // namespace svefold

#endif
