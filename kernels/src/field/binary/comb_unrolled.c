/* For words of 32 bits: all six rows at once, so that each word of the sum is stored once. */
#include "field/binary/comb.h"

static inline __attribute__((always_inline)) void add_row(mb_word *c, const mb_word *row)
{
    c[0] ^= row[0], c[1] ^= row[1], c[2] ^= row[2];
    c[3] ^= row[3], c[4] ^= row[4], c[5] ^= row[5];
}

void mb_comb_rows(mb_word *__restrict c, const mb_word *a, uint8_t low, const mb_word *table)
{
    add_row(c, mb_comb_row(table, a[0], low));
    add_row(c + 1, mb_comb_row(table, a[1], low));
    add_row(c + 2, mb_comb_row(table, a[2], low));
    add_row(c + 3, mb_comb_row(table, a[3], low));
    add_row(c + 4, mb_comb_row(table, a[4], low));
    add_row(c + 5, mb_comb_row(table, a[5], low));
}
