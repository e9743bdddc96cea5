// The table of SVE intrinsics, one file a topic.

include "llvm/IR/Intrinsics.td"

include "intrinsics/table/Language.td"
include "intrinsics/table/Row.td"

include "intrinsics/table/Integer.td"
include "intrinsics/table/Predicate.td"
include "intrinsics/table/Move.td"
include "intrinsics/table/Permute.td"
include "intrinsics/table/Bitwise.td"
include "intrinsics/table/Shift.td"
include "intrinsics/table/Saturating.td"
include "intrinsics/table/Widening.td"
include "intrinsics/table/Narrowing.td"
include "intrinsics/table/Float.td"
include "intrinsics/table/Convert.td"
include "intrinsics/table/Pairwise.td"
include "intrinsics/table/Product.td"
include "intrinsics/table/Compare.td"
include "intrinsics/table/Reduction.td"
include "intrinsics/table/Count.td"
include "intrinsics/table/Memory.td"
