/* As sqr.c, for words of 32 bits, with a table that spreads a whole byte. */
#include "field/binary/field.h"

#define TWO_BITS(high) (high), (high) + 0x1, (high) + 0x4, (high) + 0x5
#define FOUR_BITS(h) TWO_BITS(h), TWO_BITS(h + 0x10), TWO_BITS(h + 0x40), TWO_BITS(h + 0x50)
#define SIX_BITS(h) FOUR_BITS(h), FOUR_BITS(h + 0x100), FOUR_BITS(h + 0x400), FOUR_BITS(h + 0x500)

static const uint16_t spread[] = {SIX_BITS(0), SIX_BITS(0x1000), SIX_BITS(0x4000),
                                  SIX_BITS(0x5000)};

void mb_fe_sqr(mb_fe *r, const mb_fe *a)
{
    mb_word square[2 * MB_FIELD_WORDS];
    for (size_t i = 0; i < MB_FIELD_WORDS; i++) {
        mb_word word = a->w[i];
        square[2 * i] = spread[word & 0xff] | (mb_word)spread[word >> 8 & 0xff] << 16;
        square[2 * i + 1] = spread[word >> 16 & 0xff] | (mb_word)spread[word >> 24] << 16;
    }
    mb_fe_reduce(r, square);
}
