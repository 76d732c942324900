/* SHA-256's compression, as one loop of 64 rounds. */
#include "arch/msp430/hash.inc"

/* WORD += three rotations of SOURCE, of which the last may be cut to a shift. */
.macro add_sigma first, second, third, is_shift=0
    rotated \third, SOURCE, SUM
    .if \is_shift
    and     #0xffff >> \third, r7
    .endif
    .irp count, \first, \second
    rotated \count, SOURCE, TERM
    both    xor, TERM, SUM
    .endr
    both    add, SUM, WORD
.endm

function mb_sha256_compress
    enter   8
.Lround:
    read_first_words .Lmix
    look_back 16
    both    mov, RECENT, WORD
    look_back 7
    both    add, RECENT, WORD
    look_back 15
    both    mov, RECENT, SOURCE
    add_sigma 7, 18, 3, 1
    look_back 2
    both    mov, RECENT, SOURCE
    add_sigma 17, 19, 10, 1
.Lmix:
    look_back 0
    both    mov, WORD, RECENT
    both    add, AT(mb_sha256_constants, round), WORD
    both    add, H, WORD

    both    mov, E, SOURCE
    add_sigma 6, 11, 25
    both    mov, F, TERM
    both    xor, G, TERM
    both    and, SOURCE, TERM
    both    xor, G, TERM
    both    add, TERM, WORD
    both    add, WORD, D

    both    mov, A, SOURCE
    add_sigma 2, 13, 22
    both    mov, B, SUM
    both    mov, C, TERM
    both    xor, SUM, SOURCE
    both    xor, SUM, TERM
    both    and, SOURCE, TERM
    both    xor, SUM, TERM
    both    add, TERM, WORD

    slide   8
    add     #4, round
    cmp     #4 * 64, round
    jne     .Lround
    leave   8
endfunction mb_sha256_compress
