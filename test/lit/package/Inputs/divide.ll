define <vscale x 4 x i32> @eighth(<vscale x 4 x i1> %pg, <vscale x 4 x i32> %x) "target-features"="+sve2" {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.udiv.u(<vscale x 4 x i1> %pg, <vscale x 4 x i32> %x, <vscale x 4 x i32> splat (i32 8))
  ret <vscale x 4 x i32> %r
}
