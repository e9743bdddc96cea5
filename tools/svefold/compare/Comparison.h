// What `svefold compare` found, and the forms in which it is shown.

#ifndef SVEFOLD_TOOLS_SVEFOLD_COMPARE_COMPARISON_H
#define SVEFOLD_TOOLS_SVEFOLD_COMPARE_COMPARISON_H

#include "tools/svefold/JSON.h"
#include "tools/svefold/Remarks.h"
#include "tools/svefold/measure/Profile.h"

namespace svefold {

/// Of the saved JSON. It changes only if an older reader would misread a file.
constexpr int ComparisonFormat = 1;

// Keeps it apart, for the linker, from the Comparison of the analyses.
inline namespace command {
struct Comparison {
  /// The first two builds. Those of --with follow.
  enum : unsigned { Stock, Folded };

  struct Build {
    /// A column's heading, and the command or file that it stands for.
    std::string Label, Origin;
    Profile Run;
  };
  struct Row {
    std::string Name;
    /// For each build.
    llvm::SmallVector<Figures, 2> Costs;
    llvm::SmallVector<llvm::ArrayRef<Profile::Piece>, 2> Pieces = {};

    /// The cycles of \p Other over Folded's, if both have enough to tell.
    std::optional<double> gainOver(unsigned Other) const;
  };

  /// Fills in the rows and the total from the builds.
  void tabulate();
  /// What a reader must know of the figures, a sentence or two each.
  std::vector<std::string> notes() const;

  CommandLine Files, Flags;
  std::string CPU;
  unsigned Bits = 0;
  bool Sampled = false;
  /// Absent if the outputs were not compared.
  std::optional<bool> Agree;
  std::vector<Build> Builds;
  /// The functions that ran in any build, hottest first.
  std::vector<Row> Rows;
  /// Its cycles leave out the rows that any build has none for.
  Row Total;
};
} // namespace command

/// The name of a row whose function has namesakes, such as "f [a.c]".
std::string nameWithUnit(const FunctionKey &Key);
std::vector<std::string> shortNames(llvm::ArrayRef<Comparison::Row> Rows,
                                    size_t Width);
/// Such as "2.31x", or "-".
std::string formatGain(std::optional<double> Gain);

/// Lists at most \p Limit functions, and sums the rest.
void print(const Comparison &C, size_t Limit, llvm::raw_ostream &OS);
llvm::json::Value toJSON(const Comparison &C);
/// \p Remarks are by the name of a row.
void printPage(const Comparison &C,
               const llvm::StringMap<std::set<Remark>> &Remarks, Core &Model,
               llvm::raw_ostream &OS);

} // namespace svefold

#endif
