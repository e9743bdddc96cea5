// FLAGS: -mllvm -svefold-lower=all
// COMPILE-ONLY
// The back end cannot select the generic form of a predicate unpack.
#include <arm_sve.h>

svbool_t f(const svbool_t *p) { return svunpklo(*p); }
