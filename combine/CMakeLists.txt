set(rules
  rules/Algebra.td
  rules/Compare.td
  rules/Float.td
  rules/Fusion.td
  rules/Indexed.td
  rules/Predicate.td
  rules/Range.td
  rules/Rule.td
  rules/Select.td
  rules/Strength.td
  rules/Widening.td
)
svefold_tablegen(rules/Rules.td gen-rules Rules.inc ${rules} ${SVEFOLD_TABLE})

target_sources(SVEFold PRIVATE
  Combine.cpp
  Engine.cpp
  RuleFile.cpp
  Rules.cpp
  folds/ConstantFolds.cpp
  folds/DivideFolds.cpp
  folds/IdentityFolds.cpp
  folds/IndexedFolds.cpp
  folds/LaneFolds.cpp
  folds/OpaqueFolds.cpp
  folds/PredicateCone.cpp
  folds/PredicateFolds.cpp
  folds/ReduceFolds.cpp
  folds/ReuseFolds.cpp
  memory/GatherFolds.cpp
  memory/LoadFolds.cpp
  memory/MemoryFolds.cpp
  permute/Network.cpp
  permute/PermuteFolds.cpp
  permute/Shuffle.cpp
  select/SelectFolds.cpp
)
