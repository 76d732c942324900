/* Reduction modulo p = 2^k - c, a word at a time from the top, and with no call. The compiler knows
 * the words of c, and most of them are 0 or 1. */
#include <mb/field.h>

#if MB_FIELD_BITS % MB_WORD_BITS
#error "the field must be a whole number of words: set reduce=division"
#endif

static const mb_word fold[] = MB_FIELD_FOLD;
enum { N = MB_FIELD_WORDS, FOLD_WORDS = sizeof fold / sizeof *fold };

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
