// -svefold-disable and -svefold-only take rules and groups, and remarks name what fired.

// DEFINE: %{fired} = %clang -O2 -S -o /dev/null -Rpass=svefold -fno-caret-diagnostics %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not=sdiv_pow2 --implicit-check-not=fneg_fneg \
// DEFINE:   --implicit-check-not=rbit_twice --allow-empty
// RUN: %{fired} 2>&1 | %{check} --check-prefixes=SDIV,FNEG,RBIT
// RUN: %{fired} -mllvm -svefold-disable=sdiv_pow2 2>&1 | %{check} --check-prefixes=FNEG,RBIT
// RUN: %{fired} -mllvm -svefold-disable=float,rbit_twice 2>&1 | %{check} --check-prefix=SDIV
// RUN: %{fired} -mllvm -svefold-only=algebra 2>&1 | %{check} --check-prefix=RBIT
// RUN: %{fired} -mllvm -svefold-only=sdiv_pow2 -mllvm -svefold-only=float 2>&1 \
// RUN:   | %{check} --check-prefixes=SDIV,FNEG
// RUN: %{fired} -mllvm -svefold-only=float,algebra -mllvm -svefold-disable=fneg_fneg 2>&1 \
// RUN:   | %{check} --check-prefix=RBIT

// A rule that is off leaves its code as written, unless that is also an idiom.
// RUN: %clang -O2 -S -o - %s | FileCheck %s --check-prefix=ON
// RUN: %clang -O2 -S -o - %s -mllvm -svefold-disable=algebra,idioms | FileCheck %s --check-prefix=OFF
// ON-LABEL: reverse_twice:
// ON-NOT: rbit
// OFF-LABEL: reverse_twice:
// OFF-COUNT-2: rbit

// RUN: not %{fired} -mllvm -svefold-disable=sdiv_pw2 2>&1 | FileCheck %s --check-prefix=RULE
// RUN: not %{fired} -mllvm -svefold-only=float,strenght 2>&1 | FileCheck %s --check-prefix=GROUP
// RULE: svefold: error: unknown rule or group 'sdiv_pw2'; did you mean 'sdiv_pow2'?
// GROUP: svefold: error: unknown rule or group 'strenght'; did you mean 'strength'?

// RUN: %clang -O2 -S -o /dev/null -Rpass-missed=svefold %s 2>&1 | FileCheck %s --check-prefix=MISSED

#include <arm_sve.h>

svint32_t divide(svbool_t pg, svint32_t x) {
  // SDIV: switches.c:[[@LINE+1]]:10: remark: sdiv_pow2: (SDiv $x, imm:$c) -> {{.*}} [-Rpass=svefold-combine]
  return svdiv_m(pg, x, 8);
}

svfloat32_t negate_twice(svbool_t pg, svfloat32_t x) {
  svfloat32_t negated = svneg_x(pg, x);
  // FNEG: switches.c:[[@LINE+1]]:10: remark: fneg_fneg:
  return svneg_x(pg, negated);
}

svuint32_t reverse_twice(svbool_t pg, svuint32_t x) {
  svuint32_t reversed = svrbit_x(pg, x);
  // RBIT: switches.c:[[@LINE+1]]:10: remark: rbit_twice:
  return svrbit_x(pg, reversed);
}

svuint32_t stays(svbool_t pg, svuint32_t x, svuint32_t y) {
  // MISSED: switches.c:[[@LINE+1]]:20: remark: llvm.aarch64.sve.mul stayed a call: its inactive lanes are used
  svuint32_t sum = svmul_m(pg, x, y);
  // MISSED: switches.c:[[@LINE+1]]:10: remark: llvm.aarch64.sve.udiv.u stayed a call: generic IR is undefined for some of its operands
  return svdiv_x(svptrue_b32(), sum, y);
}
