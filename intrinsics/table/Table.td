// The table of SVE intrinsics, one file a topic.

include "llvm/IR/Intrinsics.td"

include "intrinsics/table/Language.td"
include "intrinsics/table/Row.td"

include "intrinsics/table/Integer.td"
include "intrinsics/table/Bitwise.td"
include "intrinsics/table/Float.td"
include "intrinsics/table/Compare.td"
include "intrinsics/table/Predicate.td"
include "intrinsics/table/Move.td"
include "intrinsics/table/Memory.td"
