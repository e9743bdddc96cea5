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
  ConstantFolds.cpp
  Demand.cpp
  DivideFolds.cpp
  Engine.cpp
  IdentityFolds.cpp
  Known.cpp
  LaneFolds.cpp
  PredicateFolds.cpp
  PredicateCone.cpp
  ReuseFolds.cpp
  Rules.cpp
)
