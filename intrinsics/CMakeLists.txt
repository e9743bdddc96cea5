set(table
  table/Bitwise.td
  table/Compare.td
  table/Convert.td
  table/Count.td
  table/Crypto.td
  table/Estimate.td
  table/Float.td
  table/Integer.td
  table/Language.td
  table/Memory.td
  table/Move.td
  table/Narrowing.td
  table/Opaque.td
  table/Pairwise.td
  table/Permute.td
  table/Predicate.td
  table/Product.td
  table/Reduction.td
  table/Roles.td
  table/Row.td
  table/Saturating.td
  table/Shift.td
  table/Table.td
  table/Widening.td
)
list(TRANSFORM table PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(SVEFOLD_TABLE ${table} PARENT_SCOPE)
svefold_tablegen(table/Table.td gen-names Names.inc ${table})
svefold_tablegen(table/Table.td gen-table Table.inc ${table})

target_sources(SVEFold PRIVATE
  BuildOperation.cpp
  Evaluate.cpp
  Expand.cpp
  Lookup.cpp
  Operation.cpp
  Program.cpp
  StandIns.cpp
  Table.cpp
  Target.cpp
  analysis/Access.cpp
  analysis/CoreModel.cpp
  analysis/Cost.cpp
  analysis/Demand.cpp
  analysis/Facts.cpp
  analysis/Known.cpp
  analysis/Linear.cpp
  analysis/Neighbours.cpp
  analysis/Predicates.cpp
  analysis/Print.cpp
  analysis/Stretch.cpp
  analysis/While.cpp
)
