/* The c of p = 2^k - c, for the reductions that fold the high half into the low. */
#ifndef MB_FIELD_PRIME_FOLD_H
#define MB_FIELD_PRIME_FOLD_H

#include <mb/field.h>

#if MB_FIELD_BITS % MB_WORD_BITS
#error "the field must be a whole number of words: set reduce=division"
#endif

static const mb_word fold[] = MB_FIELD_FOLD;
enum { N = MB_FIELD_USED_WORDS, FOLD_WORDS = sizeof fold / sizeof *fold };

#endif
