; opt's pass parameters choose rules as the options do.

; RUN: %opt -S -passes=svefold-combine %s | FileCheck %s --check-prefixes=MUL-ON,FNEG-ON,RBIT-ON
; RUN: %opt -S -passes='svefold-combine<only=mul_pow2>' %s \
; RUN:   | FileCheck %s --check-prefixes=MUL-ON,FNEG-OFF,RBIT-OFF
; RUN: %opt -S -passes='svefold-combine<disable=strength>' %s \
; RUN:   | FileCheck %s --check-prefixes=MUL-OFF,FNEG-ON,RBIT-ON
; RUN: %opt -S -passes='svefold-combine<only=float;only=algebra;disable=rbit_twice>' %s \
; RUN:   | FileCheck %s --check-prefixes=MUL-OFF,FNEG-ON,RBIT-OFF
; RUN: %opt -S -passes=svefold-combine -svefold-only=algebra %s \
; RUN:   | FileCheck %s --check-prefixes=MUL-OFF,FNEG-OFF,RBIT-ON

; RUN: not %opt -S -passes='svefold-combine<only=mul_pw2>' %s 2>&1 | FileCheck %s --check-prefix=NAME
; RUN: not %opt -S -passes='svefold-combine<olny=mul_pow2>' %s 2>&1 | FileCheck %s --check-prefix=KEY
; NAME: svefold: error: unknown rule or group 'mul_pw2'; did you mean 'mul_pow2'?
; KEY: svefold: error: unknown pass parameter 'olny=mul_pow2'

; The debug counter numbers single rewrites from 0.
; RUN: %opt -S -passes=svefold-combine -debug-counter=svefold-rewrite=0 %s \
; RUN:   | FileCheck %s --check-prefixes=MUL-ON,FNEG-OFF,RBIT-OFF
; RUN: %opt -S -passes=svefold-combine -debug-counter=svefold-rewrite=0-1 %s \
; RUN:   | FileCheck %s --check-prefixes=MUL-ON,FNEG-ON,RBIT-OFF

; Bisection counts each run of the pass and each rewrite in it.
; RUN: %opt -S -passes=svefold-combine -opt-bisect-limit=3 %s 2>%t \
; RUN:   | FileCheck %s --check-prefixes=MUL-ON,FNEG-OFF,RBIT-OFF
; RUN: FileCheck %s --check-prefix=BISECT <%t
; BISECT: BISECT: running pass (2) svefold rule mul_pow2 on multiply
; BISECT: BISECT: running pass (3) svefold-combine on negate
; BISECT: BISECT: NOT running pass (4) svefold rule fneg_fneg on negate

target triple = "aarch64-linux-gnu"

; MUL-ON: @llvm.aarch64.sve.lsl.nxv4i32({{.*}} %pg, {{.*}} %x, {{.*}} splat (i32 3))
; MUL-OFF: @llvm.aarch64.sve.mul.nxv4i32({{.*}} %pg, {{.*}} %x, {{.*}} splat (i32 8))
define <vscale x 4 x i32> @multiply(<vscale x 4 x i1> %pg, <vscale x 4 x i32> %x) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.mul(<vscale x 4 x i1> %pg, <vscale x 4 x i32> %x, <vscale x 4 x i32> splat (i32 8))
  ret <vscale x 4 x i32> %r
}

; FNEG-ON: ret <vscale x 4 x float> %x
; FNEG-OFF: ret <vscale x 4 x float> %twice
define <vscale x 4 x float> @negate(<vscale x 4 x i1> %pg, <vscale x 4 x float> %x) {
  %once = call <vscale x 4 x float> @llvm.aarch64.sve.fneg(<vscale x 4 x float> undef, <vscale x 4 x i1> %pg, <vscale x 4 x float> %x)
  %twice = call <vscale x 4 x float> @llvm.aarch64.sve.fneg(<vscale x 4 x float> undef, <vscale x 4 x i1> %pg, <vscale x 4 x float> %once)
  ret <vscale x 4 x float> %twice
}

; RBIT-ON: ret <vscale x 2 x i64> %x
; RBIT-OFF: ret <vscale x 2 x i64> %twice
define <vscale x 2 x i64> @reverse(<vscale x 2 x i1> %pg, <vscale x 2 x i64> %x) {
  %once = call <vscale x 2 x i64> @llvm.aarch64.sve.rbit(<vscale x 2 x i64> undef, <vscale x 2 x i1> %pg, <vscale x 2 x i64> %x)
  %twice = call <vscale x 2 x i64> @llvm.aarch64.sve.rbit(<vscale x 2 x i64> undef, <vscale x 2 x i1> %pg, <vscale x 2 x i64> %once)
  ret <vscale x 2 x i64> %twice
}
