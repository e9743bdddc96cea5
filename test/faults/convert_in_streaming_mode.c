// FLAGS: -march=armv9-a+sme -fno-strict-float-cast-overflow
// The flag makes casts saturate, as a convert of a broadcast scalar does.
#include <arm_sve.h>

__attribute__((noinline)) void fill(const svbool_t *pg, const double *from,
                                    uint64_t *to) __arm_streaming_compatible {
  svst1(*pg, to, svdup_u64((uint64_t)*from));
}

__attribute__((noinline)) void convert(const svbool_t *pg, const double *from,
                                       int64_t *to) __arm_streaming_compatible {
  svst1(*pg, to, svcvt_s64_x(*pg, svdup_f64(*from)));
}

int main(void) {
  static const double given[] = {7.5, -7.5, 1e30, -1e30, __builtin_nan("")};
  static const uint64_t filled[] = {7, 0, UINT64_MAX, 0, 0};
  static const int64_t converted[] = {7, -7, INT64_MAX, INT64_MIN, 0};
  svbool_t first = svptrue_pat_b64(SV_VL1);
  for (int i = 0; i < 5; ++i) {
    uint64_t plain;
    int64_t lane;
    fill(&first, given + i, &plain), convert(&first, given + i, &lane);
    if (plain != filled[i] || lane != converted[i])
      return 1;
  }
}
