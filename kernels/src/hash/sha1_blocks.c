/* SHA-1 around a compression in assembly. It counts once for each block, not for each byte. */
#include <mb/sha1.h>

enum { LENGTH_AT = MB_SHA1_BLOCK_BYTES - 8 };

void mb_sha1_compress(uint32_t state[5], const uint8_t block[MB_SHA1_BLOCK_BYTES]);

static void put_big_endian(uint8_t *bytes, uint32_t word)
{
    for (uint8_t i = 4; i--; word >>= 8)
        bytes[i] = (uint8_t)word;
}

void mb_sha1_init(mb_sha1_context *context)
{
    uint32_t *state = context->state;
    state[0] = 0x67452301, state[1] = 0xefcdab89, state[2] = 0x98badcfe;
    state[3] = 0x10325476, state[4] = 0xc3d2e1f0;
    context->size = 0;
}

void mb_sha1_update(mb_sha1_context *context, const uint8_t *message, size_t size)
{
    uint8_t *next = context->block + context->size % MB_SHA1_BLOCK_BYTES;
    context->size += size;
    for (const uint8_t *end = message + size; message != end;) {
        *next++ = *message++;
        if (next == context->block + MB_SHA1_BLOCK_BYTES)
            mb_sha1_compress(context->state, next = context->block);
    }
}

void mb_sha1_final(mb_sha1_context *context, uint8_t digest[MB_SHA1_BYTES])
{
    uint8_t padding[MB_SHA1_BLOCK_BYTES + 8] = {0x80};
    uint8_t size = (uint8_t)(LENGTH_AT - 1 - context->size) % MB_SHA1_BLOCK_BYTES + 1 + 8;
    put_big_endian(padding + size - 4, context->size * 8);
    mb_sha1_update(context, padding, size);
    for (uint8_t i = 0; i < 5; i++)
        put_big_endian(digest + 4 * i, context->state[i]);
}

void mb_sha1(uint8_t digest[MB_SHA1_BYTES], const uint8_t *message, size_t size)
{
    mb_sha1_context hashing;
    mb_sha1_init(&hashing);
    mb_sha1_update(&hashing, message, size);
    mb_sha1_final(&hashing, digest);
}
