; What the truth tables know of each predicate.
; RUN: %opt -passes='print<svefold-predicates>' -disable-output %s 2>&1 | FileCheck %s --match-full-lines
target triple = "aarch64-unknown-linux-gnu"

; CHECK:      Predicates of compares:
; CHECK-NEXT: %p: partial
; CHECK-NEXT: %greater: partial, within %p
; CHECK-NEXT: %rest: partial, within %p, disjoint from %greater
; CHECK-NEXT: %either: partial, equals %p, covers %greater, covers %rest
; CHECK-NEXT: %both: none
define void @compares(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y) {
  %greater = call <vscale x 4 x i1> @llvm.aarch64.sve.cmpgt(<vscale x 4 x i1> %p, <vscale x 4 x i32> %x, <vscale x 4 x i32> %y)
  %rest = call <vscale x 4 x i1> @llvm.aarch64.sve.cmpge(<vscale x 4 x i1> %p, <vscale x 4 x i32> %y, <vscale x 4 x i32> %x)
  %either = or <vscale x 4 x i1> %greater, %rest
  %both = and <vscale x 4 x i1> %greater, %rest
  ret void
}

; CHECK:      Predicates of sizes:
; CHECK-NEXT: %words: all-true
; CHECK-NEXT: %bytes: partial
; CHECK-NEXT: %doublewords: all-true
define void @sizes() {
  %words = call <vscale x 4 x i1> @llvm.aarch64.sve.ptrue(i32 31)
  %bytes = call <vscale x 16 x i1> @llvm.aarch64.sve.convert.to.svbool(<vscale x 4 x i1> %words)
  %doublewords = call <vscale x 2 x i1> @llvm.aarch64.sve.convert.from.svbool(<vscale x 16 x i1> %bytes)
  ret void
}

; CHECK:      Predicates of counters:
; CHECK-NEXT: %up: partial, while %i <s %n
; CHECK-NEXT: %down: partial, while %n <=u %i from the top
; CHECK-NEXT: %generic: partial, while %i <u %n
define void @counters(i64 %i, i64 %n) {
  %up = call <vscale x 4 x i1> @llvm.aarch64.sve.whilelt(i64 %i, i64 %n)
  %down = call <vscale x 4 x i1> @llvm.aarch64.sve.whilehs(i64 %i, i64 %n)
  %generic = call <vscale x 4 x i1> @llvm.get.active.lane.mask(i64 %i, i64 %n)
  ret void
}
