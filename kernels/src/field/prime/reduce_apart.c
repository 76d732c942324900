/* Reduction modulo p = 2^k - c as Gura et al. describe it, and TinyECC has it: each round forms
 * H c in a buffer of its own, clears H, and adds the buffer to what is left.
 * Only the length of `fold` is used. The words of c come from p, and so take no RAM of their own.
 */
#include "field/prime/fold.h"

/* product = high c, in n + FOLD_WORDS words that are 0. p is odd, so -p = ~p + 1 does not carry. */
static void multiply_by_fold(mb_word *product, const mb_word *high, size_t n)
{
    (void)fold;
    for (size_t i = 0; i < FOLD_WORDS; i++) {
        mb_word word = (mb_word)(~mb_field_modulus.w[i] + (i == 0));
        if (i == 0 && word == 1)
            mb_int_copy(product, high, n);
        else if (word)
            product[i + n] = mb_int_add_multiple(product + i, high, word, n);
    }
}

void mb_fe_reduce(mb_fe *r, mb_word wide[2 * MB_FIELD_WORDS])
{
    mb_word product[2 * N], *high = wide + N;
    for (size_t n; (n = mb_int_length(high, N)) != 0;) {
        size_t length = (n + FOLD_WORDS > N ? n + FOLD_WORDS : (size_t)N) + 1;
        if (length > 2 * N)
            length = 2 * N;
        mb_int_zero(product, length);
        multiply_by_fold(product, high, n);
        mb_int_zero(high, n);
        mb_int_add(wide, wide, product, length);
    }
    if (mb_int_compare(wide, mb_field_modulus.w, MB_FIELD_WORDS) >= 0)
        mb_int_sub(wide, wide, mb_field_modulus.w, MB_FIELD_WORDS);
    mb_int_copy(r->w, wide, MB_FIELD_WORDS);
}
