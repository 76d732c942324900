/* As add.c, with fewer calls: the top word of a sum nearly always shows whether it is too large. */
#include <mb/field.h>

enum { N = MB_FIELD_WORDS };

void mb_fe_add(mb_fe *r, const mb_fe *a, const mb_fe *b)
{
    if (mb_int_add(r->w, a->w, b->w, N) ||
        (r->w[N - 1] >= mb_field_modulus.w[N - 1] && !mb_fe_is_reduced(r)))
        mb_int_sub(r->w, r->w, mb_field_modulus.w, N);
}

void mb_fe_sub(mb_fe *r, const mb_fe *a, const mb_fe *b)
{
    if (mb_int_sub(r->w, a->w, b->w, N))
        mb_int_add(r->w, r->w, mb_field_modulus.w, N);
}

void mb_fe_negate(mb_fe *r, const mb_fe *a)
{
    mb_int_sub(r->w, mb_fe_is_zero(a) ? a->w : mb_field_modulus.w, a->w, N);
}
