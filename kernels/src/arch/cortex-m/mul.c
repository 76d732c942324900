/* The field's length has a product without loops. Other lengths go by rows. */
#include <mb/field.h>

void mb_int_mul_unrolled(mb_word *r, const mb_word *a, const mb_word *b);

void mb_int_mul(mb_word *r, const mb_word *a, size_t an, const mb_word *b, size_t bn)
{
    if (an == MB_FIELD_USED_WORDS && bn == an)
        mb_int_mul_unrolled(r, a, b);
    else
        mb_int_mul_rows(r, a, an, b, bn);
}
