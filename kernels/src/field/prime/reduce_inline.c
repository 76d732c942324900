/* Reduction modulo p = 2^k - c, a word at a time from the top. A fold calls nothing: the compiler
 * knows the words of c, and most of them are 0 or 1. */
#include "field/prime/fold.h"

/* Moves part[N] into the words below. A carry may come back. */
static void fold_word(mb_word *part)
{
    mb_word top = part[N], carry = 0;
    part[N] = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < FOLD_WORDS; i++) {
        mb_dword sum = (mb_dword)top * fold[i] + *part + carry;
        *part++ = (mb_word)sum;
        carry = (mb_word)(sum >> MB_WORD_BITS);
    }
    for (; carry; part++) {
        *part += carry;
        carry = *part < carry;
    }
}

void mb_fe_reduce(mb_fe *r, mb_word wide[2 * MB_FIELD_WORDS])
{
    for (size_t i = N; i--;) {
        while (wide[i + N])
            fold_word(wide + i);
    }
    *r = *(const mb_fe *)wide;
    if (!mb_fe_is_reduced(r))
        mb_int_sub(r->w, r->w, mb_field_modulus.w, N);
}
