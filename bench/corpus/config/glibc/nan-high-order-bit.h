// Arm marks a quiet NaN, not a signalling one, with its top bit.
#define HIGH_ORDER_BIT_IS_SET_FOR_SNAN 0
