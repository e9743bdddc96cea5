; On a big-endian target a bitcast moves bytes between lanes. SVEFold leaves such code as stock does.

; RUN: opt -O2 %s | llc > %t.s
; RUN: %opt -O2 %s | llc | diff %t.s -
; RUN: %opt -O2 -svefold-lower=all %s | llc | diff %t.s -

; The same code does change when it is little-endian.
; RUN: sed s/aarch64_be/aarch64/ %s | %opt -O2 -S | not grep 'call.*sve.udiv'

target triple = "aarch64_be-unknown-linux-gnu"

define <vscale x 16 x i8> @bytes(<vscale x 4 x i1> %pg, ptr %p) "target-features"="+sve2" {
  %x = call <vscale x 4 x i32> @llvm.aarch64.sve.ld1(<vscale x 4 x i1> %pg, ptr %p)
  %y = call <vscale x 4 x i32> @llvm.aarch64.sve.udiv.u(<vscale x 4 x i1> %pg, <vscale x 4 x i32> %x, <vscale x 4 x i32> splat (i32 256))
  %r = bitcast <vscale x 4 x i32> %y to <vscale x 16 x i8>
  ret <vscale x 16 x i8> %r
}
