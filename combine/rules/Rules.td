// The rules, one file a group. Rules of one row are tried in this order.

include "intrinsics/table/Table.td"
include "combine/rules/Rule.td"

include "combine/rules/Range.td"
include "combine/rules/Algebra.td"
include "combine/rules/Strength.td"
include "combine/rules/Float.td"
include "combine/rules/Compare.td"
include "combine/rules/Select.td"
include "combine/rules/Fusion.td"
include "combine/rules/Widening.td"
include "combine/rules/Idioms.td"
include "combine/rules/Indexed.td"
include "combine/rules/Predicate.td"
include "combine/rules/Reduce.td"
