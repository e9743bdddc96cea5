// The real header needs the whole decoder's configuration, and the kernels need one constant.
#include "aom_ports/mem.h"
#define WEDGE_WEIGHT_BITS 6
