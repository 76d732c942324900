/* What the compressions of SHA-1 and SHA-256 share. A word of 32 bits is two operands, the low half
 * first. The stack holds the last 16 words of the schedule in a ring, and the working words. */
#include "arch/msp430/macros.inc"

#define SOURCE r4, r5
#define SUM r6, r7
#define TERM r8, r9
#define WORD r10, r11
#define scratch r12
#define block r13
#define round r14 /* times 4 */
#define state r15

#define RING_BYTES 64
#define AT(place, base) place(base), place+2(base)
#define RECENT AT(0, scratch)
#define WORKING(place) AT(RING_BYTES+4*place, sp)
#define A WORKING(0)
#define B WORKING(1)
#define C WORKING(2)
#define D WORKING(3)
#define E WORKING(4)
#define F WORKING(5)
#define G WORKING(6)
#define H WORKING(7)

.macro both operation, source_low, source_high, low, high
    \operation \source_low, \low
    .ifc \operation, add
    addc    \source_high, \high
    .else
    \operation \source_high, \high
    .endif
.endm

/* A rotation to the right: by the nearest whole bytes, and then by single bits either way. */
.macro rotated count, source_low, source_high, low, high
    .set .Lbytes, (\count + 3) / 8
    .if (.Lbytes + 1) & 2
    both    mov, \source_high, \source_low, \low, \high
    .else
    both    mov, \source_low, \source_high, \low, \high
    .endif
    .if .Lbytes & 1
    each    swpb, \low, \high
    mov     \low, scratch
    xor.b   \high, scratch
    both    xor, scratch, scratch, \low, \high
    .endif
    .if \count > 8 * .Lbytes
    .rept   \count - 8 * .Lbytes
    bit     #1, \low
    each    rrc, \high, \low
    .endr
    .else
    .rept   8 * .Lbytes - \count
    both    add, \low, \high, \low, \high
    adc     \low
    .endr
    .endif
.endm

/* Makes RECENT the word of so many rounds ago. */
.macro look_back rounds
    mov     round, scratch
    .if \rounds % 16
    sub     #4 * \rounds, scratch
    .endif
    and     #RING_BYTES - 1, scratch
    add     sp, scratch
.endm

/* In the first 16 rounds it reads WORD from the block, which need not be aligned, and jumps. */
.macro read_first_words done
    cmp     #4 * 16, round
    jhs     2f
    .irp half, r11, r10
    mov.b   @block+, \half
    swpb    \half
    mov.b   @block+, scratch
    bis     scratch, \half
    .endr
    jmp     \done
2:
.endm

/* Moves each working word up by a place, and puts WORD first. */
.macro slide words
    .set .Lplace, \words - 1
    .rept   \words - 1
    both    mov, WORKING((.Lplace-1)), WORKING(.Lplace)
    .set .Lplace, .Lplace - 1
    .endr
    both    mov, WORD, WORKING(0)
.endm

.macro with_state operation, words
    .set .Lplace, 0
    .rept   \words
    .ifc \operation, mov
    both    mov, AT(4*.Lplace, state), WORKING(.Lplace)
    .else
    both    add, WORKING(.Lplace), AT(4*.Lplace, state)
    .endif
    .set .Lplace, .Lplace + 1
    .endr
.endm

.macro enter words
    each    push, r4, r5, r6, r7, r8, r9, r10
    sub     #RING_BYTES + 4 * \words, sp
    mov     r12, state
    with_state mov, \words
    clr     round
.endm

.macro leave words
    with_state add, \words
    add     #RING_BYTES + 4 * \words, sp
    each    pop, r10, r9, r8, r7, r6, r5, r4
    ret
.endm
