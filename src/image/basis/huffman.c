// Reads BasisLZ's Huffman tables. A table is stored as the length of each symbol's code, and those lengths are in turn
// run-length and Huffman coded.
#include "image/basis/huffman.h"

#include "image/decoders.h"

enum {
    LONGEST_CODE = 16,
    LENGTH_CODE_COUNT = 21,
    FIRST_RUN_CODE = 17,
    FIRST_REPEAT_CODE = 19
};

static bool refuse_huffman_table(job *work) {
    return FAIL_DAMAGED(work, "KTX2", "a BasisLZ Huffman table is invalid");
}

// Codes are assigned from their first bit, which the stream holds lowest.
static uint32_t reverse_code(uint32_t code, uint32_t length) {
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
    return ((code & 0xff) << 8 | code >> 8) >> (16 - length);
}

// Finds the first code of each length, and gives each prefix room for its longest code. Returns the number of entries,
// or 0 if there are more codes than their lengths allow.
static uint32_t lay_out_prefixes(huffman_prefix *prefixes, uint32_t prefix_count, uint32_t *first_codes,
                                 const uint32_t *counts) {
    uint32_t code = 0, size = 0;
    for (uint32_t length = 1; length <= LONGEST_CODE; length++) {
        first_codes[length] = code *= 2;
        code += counts[length];
        if (code > 1U << length) return 0;
        if (length <= HUFFMAN_PREFIX_BITS || counts[length] == 0) continue;
        uint32_t extra = length - HUFFMAN_PREFIX_BITS;
        for (uint32_t prefix = first_codes[length] >> extra; prefix <= (code - 1) >> extra; prefix++) {
            prefixes[reverse_code(prefix, HUFFMAN_PREFIX_BITS)].mask = (uint8_t)((1U << extra) - 1);
        }
    }
    for (uint32_t i = 0; i < prefix_count; size += prefixes[i++].mask + 1U) prefixes[i].first = (uint16_t)size;
    return size;
}

static bool build_huffman_table(job *work, huffman_table *table, const uint8_t *lengths, uint32_t symbol_count) {
    uint32_t counts[LONGEST_CODE + 1] = {0}, next_codes[LONGEST_CODE + 1], prefix_count = 1;
    for (uint32_t i = 0; i < symbol_count; i++) counts[lengths[i]]++;
    for (uint32_t length = 1; length <= LONGEST_CODE; length++) {
        if (counts[length]) prefix_count = 1U << MIN(length, (uint32_t)HUFFMAN_PREFIX_BITS);
    }
    huffman_prefix *prefixes = NEW_ZEROED(&work->scratch, huffman_prefix, prefix_count);
    if (!prefixes) return false;
    uint32_t size = lay_out_prefixes(prefixes, prefix_count, next_codes, counts);
    if (size == 0) return refuse_huffman_table(work);
    uint32_t *entries = NEW(&work->scratch, uint32_t, size);
    if (!entries) return false;
    for (uint32_t i = 0; i < size; i++) entries[i] = (uint32_t)HUFFMAN_NO_SYMBOL << 8;
    for (uint32_t symbol = 0; symbol < symbol_count; symbol++) {
        uint32_t length = lengths[symbol];
        if (length == 0) continue;
        // Every run of bits that starts with the code leads to it.
        uint32_t code = reverse_code(next_codes[length]++, length), step = MAX(1U << length >> HUFFMAN_PREFIX_BITS, 1);
        for (uint32_t at = code & (prefix_count - 1); at < prefix_count; at += 1U << length) {
            for (uint32_t i = code >> HUFFMAN_PREFIX_BITS; i <= prefixes[at].mask; i += step) {
                entries[prefixes[at].first + i] = symbol << 8 | length;
            }
        }
    }
    // A prefix's first entry is for its shortest code, and its last for its longest.
    for (huffman_prefix *prefix = prefixes; prefix < prefixes + prefix_count; prefix++) {
        uint8_t shortest = (uint8_t)entries[prefix->first], longest = (uint8_t)entries[prefix->first + prefix->mask];
        prefix->length = shortest == longest ? shortest : 0;
    }
    *table = (huffman_table){prefixes, entries, prefix_count - 1};
    return true;
}

static bool read_length_table(job *work, huffman_table *table, lz_stream *stream) {
    static const uint8_t order[] = {17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16};
    uint8_t lengths[LENGTH_CODE_COUNT] = {0};
    uint32_t count = lz_take(stream, 5);
    if (count == 0 || count > LENGTH_CODE_COUNT) return refuse_huffman_table(work);
    for (uint32_t i = 0; i < count; i++) lengths[order[i]] = (uint8_t)lz_take(stream, 3);
    return build_huffman_table(work, table, lengths, LENGTH_CODE_COUNT);
}

static bool read_code_lengths(uint8_t *lengths, uint32_t count, huffman_table table, lz_stream *stream) {
    // A short and a long run of zeros, then a short and a long run of the length before.
    static const struct { uint8_t bits, shortest; } runs[] = {{3, 3}, {7, 11}, {2, 3}, {7, 7}};
    for (uint32_t i = 0; i < count;) {
        uint32_t code = lz_symbol(stream, table);
        if (code < FIRST_RUN_CODE) {
            lengths[i++] = (uint8_t)code;
            continue;
        }
        bool repeats = code >= FIRST_REPEAT_CODE;
        if (code == HUFFMAN_NO_SYMBOL || (repeats && (i == 0 || lengths[i - 1] == 0))) return false;
        uint32_t run = lz_take(stream, runs[code - FIRST_RUN_CODE].bits) + runs[code - FIRST_RUN_CODE].shortest;
        if (run > count - i) return false;
        memset(lengths + i, repeats ? lengths[i - 1] : 0, run);
        i += run;
    }
    return !lz_overran(stream);
}

bool ingot__huffman_read(job *work, huffman_table *tables, size_t count, lz_stream *stream) {
    for (size_t i = 0; i < count; i++) {
        uint32_t symbol_count = lz_take(stream, 14);
        uint8_t *lengths = NEW(&work->scratch, uint8_t, symbol_count);
        huffman_table length_table = {0};
        // A table that is never used may have no symbols, and then nothing follows its count.
        if (!lengths || (symbol_count > 0 && !read_length_table(work, &length_table, stream))) return false;
        if (!read_code_lengths(lengths, symbol_count, length_table, stream)) return refuse_huffman_table(work);
        if (!build_huffman_table(work, &tables[i], lengths, symbol_count)) return false;
    }
    return true;
}
