/* Reduction modulo p = 2^k - c: H 2^k + L is congruent to H c + L, which is shorter. */
#include "field/prime/fold.h"

/* For c below 2^(k/2): two rounds, with a row of products for each word of c that is not zero. */
static void fold_by_halves(mb_word *wide)
{
    mb_word high[N];
    for (size_t n = N; (n = mb_int_length(wide + N, n));) {
        mb_int_copy(high, wide + N, n);
        mb_int_zero(wide + N, n);
        for (size_t i = 0; i < FOLD_WORDS; i++) {
            if (fold[i]) {
                mb_word carry = mb_int_add_multiple(wide + i, high, fold[i], n);
                mb_int_add_word(wide + i + n, carry, 2 * N - i - n);
            }
        }
    }
}

/* A longer c would take many rounds, so H goes a word at a time, from the top. */
static void fold_by_words(mb_word *wide)
{
    for (size_t i = N; i--;) {
        mb_word *part = wide + i;
        for (mb_word top; (top = part[N]);) {
            part[N] = 0;
            mb_word carry = mb_int_add_multiple(part, fold, top, FOLD_WORDS);
            mb_int_add_word(part + FOLD_WORDS, carry, N + 1 - FOLD_WORDS);
        }
    }
}

void mb_fe_reduce(mb_fe *r, mb_word wide[2 * MB_FIELD_WORDS])
{
    if (2 * FOLD_WORDS > N)
        fold_by_words(wide);
    else
        fold_by_halves(wide);
    if (mb_int_compare(wide, mb_field_modulus.w, N) >= 0)
        mb_int_sub(r->w, wide, mb_field_modulus.w, MB_FIELD_WORDS);
    else
        mb_int_copy(r->w, wide, MB_FIELD_WORDS);
}
