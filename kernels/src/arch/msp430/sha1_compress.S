/* SHA-1's compression, as one loop of 80 rounds. */
#include "arch/msp430/hash.inc"

/* Goes on if the round is below `end`, and adds the constant of such rounds. */
.macro rounds_below end, high, low
1:  cmp     #4 * \end, round
    jhs     1f
    both    add, #\low, #\high, WORD
.endm

function mb_sha1_compress
    enter   5
.Lround:
    read_first_words .Lmix
    look_back 16
    both    mov, RECENT, TERM
    .irp rounds, 14, 8, 3
    look_back \rounds
    both    xor, RECENT, TERM
    .endr
    rotated 31, TERM, WORD
.Lmix:
    look_back 0
    both    mov, WORD, RECENT
    both    add, E, WORD
    rotated 27, A, TERM
    both    add, TERM, WORD

    /* Each function of b, c and d starts from c ^ d. */
    both    mov, B, SOURCE
    both    mov, D, SUM
    both    mov, C, TERM
    both    xor, SUM, TERM
    rounds_below 20, 0x5a82, 0x7999
    both    and, SOURCE, TERM
    both    xor, SUM, TERM
    jmp     .Lmixed
    rounds_below 40, 0x6ed9, 0xeba1
    jmp     .Lparity
    rounds_below 60, 0x8f1b, 0xbcdc
    both    xor, SOURCE, SUM
    both    and, SUM, TERM
    both    xor, D, TERM
    jmp     .Lmixed
1:  both    add, #0xc1d6, #0xca62, WORD
.Lparity:
    both    xor, SOURCE, TERM
.Lmixed:
    both    add, TERM, WORD
    rotated 2, SOURCE, TERM
    both    mov, TERM, B

    slide   5
    add     #4, round
    cmp     #4 * 80, round
    jne     .Lround
    leave   5
endfunction mb_sha1_compress
