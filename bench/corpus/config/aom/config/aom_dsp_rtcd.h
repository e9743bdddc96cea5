// libaom's build would declare every kernel here. They need only its types, and their fallbacks.
#pragma once
#include <stdlib.h>
#include "aom/aom_integer.h"
#include "aom_dsp/aom_dsp_common.h"
uint64_t aom_sum_squares_i16_c(const int16_t *, uint32_t);
uint64_t aom_sum_sse_2d_i16_c(const int16_t *, int, int, int, int *);
void aom_get_blk_sse_sum_c(const int16_t *, int, int, int, int *, int64_t *);
uint64_t aom_var_2d_u16_neon(uint8_t *, int, int, int);
