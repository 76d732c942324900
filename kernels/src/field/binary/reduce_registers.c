/* For words of 32 bits, which are few enough to be folded without a loop or a store. */
#include "field/binary/reduce.h"

void mb_fe_reduce(mb_fe *r, mb_word wide[2 * MB_FIELD_WORDS])
{
    mb_word c[] = {wide[0], wide[1], wide[2], wide[3], wide[4], wide[5], wide[6], wide[7]};
    mb_fold_word(c + 5, wide[11]);
    mb_fold_word(c + 4, wide[10]);
    mb_fold_word(c + 3, wide[9]);
    mb_fold_word(c + 2, wide[8]);
    mb_fold_word(c + 1, c[7]);
    mb_fold_word(c, c[6]);
    mb_fold_top(r, c);
}
