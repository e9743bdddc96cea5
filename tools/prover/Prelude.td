// What a user's rules may use without including it.

include "intrinsics/table/Table.td"
include "combine/rules/Rule.td"
