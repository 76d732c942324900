/* The field's length has a square without loops. Other lengths go by rows. */
#include "arch/cortex-m/unrolled.h"

void mb_int_sqr(mb_word *r, const mb_word *a, size_t n)
{
    if (n == MB_UNROLLED_WORDS)
        mb_int_sqr_unrolled(r, a);
    else
        mb_int_sqr_rows(r, a, n);
}
