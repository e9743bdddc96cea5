#include <arm_sve.h>

svint32_t numbers() { return svindex_s32(1, 1); }
