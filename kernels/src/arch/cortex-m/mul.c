/* The field's length has a product without loops. Other lengths go by rows. */
#include "arch/cortex-m/unrolled.h"

void mb_int_mul(mb_word *r, const mb_word *a, size_t an, const mb_word *b, size_t bn)
{
    if (an == MB_UNROLLED_WORDS && bn == an)
        mb_int_mul_unrolled(r, a, b);
    else
        mb_int_mul_rows(r, a, an, b, bn);
}
