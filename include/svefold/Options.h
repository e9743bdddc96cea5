// What a user can choose about SVEFold's passes.

#ifndef SVEFOLD_OPTIONS_H
#define SVEFOLD_OPTIONS_H

#include <string>
#include <vector>

namespace svefold {

/// Which intrinsic calls become generic IR.
enum class Lowering {
  Profitable, ///< Those that compile at least as well.
  None,       ///< None; rules and the shield still apply.
  All,        ///< Every defined intrinsic, and nothing is selected back.
  VP,         ///< As All, with predicated operations as llvm.vp.* calls.
};

struct Options {
  Lowering Lower = Lowering::Profitable;
  /// Rules and groups that must not fire.
  std::vector<std::string> Disable;
  /// If not empty, the only rules and groups that may fire.
  std::vector<std::string> Only;
  /// Choose between loop candidates by generating and modelling their code.
  bool Search = false;
  /// Vector lengths, in bits, that get their own version of each SVE loop.
  std::vector<unsigned> Multiversion;
  /// Fill the unspecified lanes of `_x` results with junk.
  bool ScrambleInactive = false;
  /// Files of rules, made by `svefold prove`, to use before the built-in ones.
  std::vector<std::string> Rules;
  /// Globs for the functions to keep as written.
  std::vector<std::string> Skip;
};

} // namespace svefold

#endif
