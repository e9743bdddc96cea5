; A loop of 800 iterations gives a body of 100, which is nearly always entered.
; RUN: %opt -passes=svefold-loops -S %s | FileCheck %s
target triple = "aarch64-linux-gnu"

; CHECK-LABEL: @clear(
; CHECK:       br i1 {{.*}}, label %svefold.{{.*}}, !prof [[ENTERED:![0-9]+]]
; CHECK:       br i1 {{.*}}, label %svefold.body, {{.*}}, !prof [[BODY:![0-9]+]]
; CHECK-DAG:   [[ENTERED]] = !{!"branch_weights", i32 127, i32 1}
; CHECK-DAG:   [[BODY]] = !{!"branch_weights", i32 99, i32 1}
define void @clear(ptr %p, i64 %n) "target-features"="+sve" vscale_range(1,16) !prof !0 {
entry:
  %vscale = call i64 @llvm.vscale.i64()
  %step = shl nuw i64 %vscale, 2
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pg = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 %i, i64 %n)
  %at = getelementptr i32, ptr %p, i64 %i
  call void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32> zeroinitializer, ptr align 4 %at, <vscale x 4 x i1> %pg)
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done, !prof !1
done:
  ret void
}

!0 = !{!"function_entry_count", i64 10}
!1 = !{!"branch_weights", i32 7990, i32 10}
