/* The products without loops of generators/cortex_m/integers.py. */
#ifndef MB_CORTEX_M_UNROLLED_H
#define MB_CORTEX_M_UNROLLED_H

#include <mb/field.h>

/* The field's length, as far as the M0's offsets reach. */
enum { MB_UNROLLED_WORDS = MB_FIELD_USED_WORDS < 16 ? MB_FIELD_USED_WORDS : 16 };

void mb_int_mul_unrolled(mb_word *r, const mb_word *a, const mb_word *b);
void mb_int_sqr_unrolled(mb_word *r, const mb_word *a);

#endif
