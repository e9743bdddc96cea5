#include "aom_dsp_rtcd.h"
