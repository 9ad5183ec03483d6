// Follows appendix A of EXT_meshopt_compression. meshoptimizer has encoders too, but the version of what they write is
// a global of that library, and its default differs between releases.
#include "codec/meshopt_encode.h"

#include <assert.h>

#include "base/checked.h"

enum {
    ATTRIBUTES_HEADER = 0xa0,
    INDICES_HEADER = 0xd1,
    LONGEST_BLOCK = 256,
    ATTRIBUTES_TAIL = 32
};

// Packs a group at 2 or 4 bits a byte. One that does not fit is marked with all ones, and follows in full.
ALWAYS_INLINE uint8_t *pack_byte_group(uint8_t *to, const uint8_t *group, size_t bits) {
    const uint8_t mark = (uint8_t)((1U << bits) - 1);
    uint8_t *spill = to + 2 * bits;
    for (size_t i = 0; i < BYTE_GROUP; to++) {
        uint32_t packed = 0;
        for (size_t k = 0; k < 8 / bits; k++, i++) {
            packed = packed << bits | MIN(group[i], mark);
            *spill = group[i];
            spill += group[i] >= mark;
        }
        *to = (uint8_t)packed;
    }
    return spill;
}

uint8_t *ingot__encode_byte_plane(uint8_t *to, const uint8_t *deltas, size_t group_count) {
    uint8_t *header = memset(to, 0, (group_count + 3) / 4);
    to += (group_count + 3) / 4;
    for (size_t g = 0; g < group_count; g++) {
        const uint8_t *group = deltas + g * BYTE_GROUP;
        if ((load_u64(group) | load_u64(group + 8)) == 0) continue;
        uint8_t narrow = 4, wide = 8;
        for (size_t i = 0; i < BYTE_GROUP; i++) {
            narrow = (uint8_t)(narrow + (group[i] >= 3));
            wide = (uint8_t)(wide + (group[i] >= 15));
        }
        uint32_t packing = MIN(narrow, wide) >= BYTE_GROUP ? 3 : narrow <= wide ? 1 : 2;
        header[g / 4] |= (uint8_t)(packing << g % 4 * 2);
        if (packing == 1) to = pack_byte_group(to, group, 2);
        if (packing == 2) to = pack_byte_group(to, group, 4);
        if (packing == 3) to = (uint8_t *)memcpy(to, group, BYTE_GROUP) + BYTE_GROUP;
    }
    return to;
}

static uint8_t *encode_attribute_stream(uint8_t *to, const uint8_t *elements, size_t count, size_t stride) {
    size_t block_length = MIN(8192 / stride / BYTE_GROUP * BYTE_GROUP, (size_t)LONGEST_BLOCK);
    *to++ = ATTRIBUTES_HEADER;
    for (size_t first = 0; first < count; first += block_length) {
        size_t length = MIN(block_length, count - first);
        uint8_t deltas[LONGEST_BLOCK] = {0};
        for (size_t k = 0; k < stride; k++) {
            const uint8_t *bytes = elements + first * stride + k;
            uint8_t previous = first == 0 ? *bytes : *(bytes - stride);
            for (size_t i = 0; i < length; i++) {
                uint8_t delta = (uint8_t)(bytes[i * stride] - previous);
                deltas[i] = (uint8_t)(delta << 1 ^ -(delta >> 7));
                previous = bytes[i * stride];
            }
            to = ingot__encode_byte_plane(to, deltas, (length + BYTE_GROUP - 1) / BYTE_GROUP);
        }
    }
    // The tail ends with the element that the first deltas start from.
    size_t tail = MAX(stride, (size_t)ATTRIBUTES_TAIL);
    memset(to, 0, tail);
    memcpy(to + tail - stride, elements, stride);
    return to + tail;
}

static uint32_t stream_index(const meshopt_stream *stream, size_t i) {
    return stream->stride == 2 ? load_u16(stream->data + 2 * i) : load_u32(stream->data + 4 * i);
}

static uint8_t *put_leb128(uint8_t *to, uint32_t value) {
    for (; value >= 0x80; value >>= 7) *to++ = (uint8_t)(value | 0x80);
    *to = (uint8_t)value;
    return to + 1;
}

// Each index is a difference from one of two earlier ones. A jump moves on to the other.
static uint8_t *encode_index_stream(uint8_t *to, const meshopt_stream *stream) {
    uint32_t bases[2] = {0, 0}, base = 0;
    *to++ = INDICES_HEADER;
    for (size_t i = 0; i < stream->count; i++) {
        uint32_t index = stream_index(stream, i);
        base ^= zigzag_difference(index, bases[base]) >= 64;
        to = put_leb128(to, zigzag_difference(index, bases[base]) << 1 | base);
        bases[base] = index;
    }
    return (uint8_t *)memset(to, 0, 4) + 4;
}

// What the decoder will know at each triangle, and where the bytes beyond its code go.
typedef struct triangle_encoder {
    uint64_t edges[FIFO_LENGTH];
    uint32_t vertices[FIFO_LENGTH];
    uint32_t edge_count, vertex_count;  // Pushed so far.
    uint32_t next, last;                // The next new vertex, and the last index that was spelled out.
    uint8_t table[16], table_count;     // Pairs of ages, in the order in which they were first needed.
    uint8_t *data;
} triangle_encoder;

static uint64_t directed_edge(uint32_t from, uint32_t to) {
    return (uint64_t)from << 32 | to;
}

static void remember_edge(triangle_encoder *state, uint32_t from, uint32_t to) {
    state->edges[state->edge_count++ % FIFO_LENGTH] = directed_edge(from, to);
}

static void remember_vertex(triangle_encoder *state, uint32_t vertex) {
    state->vertices[state->vertex_count++ % FIFO_LENGTH] = vertex;
}

// 0 for the latest; FIFO_LENGTH if it is not there.
static uint32_t vertex_age(const triangle_encoder *state, uint32_t vertex) {
    uint32_t age = 0;
    while (age < FIFO_LENGTH && state->vertices[(state->vertex_count - 1 - age) % FIFO_LENGTH] != vertex) age++;
    return age;
}

static void spell_index(triangle_encoder *state, uint32_t index) {
    state->data = put_leb128(state->data, zigzag_difference(index, state->last));
    state->last = index;
}

// A triangle whose first two corners are a recent edge.
static uint8_t encode_neighbor(triangle_encoder *state, const uint32_t corners[3], uint32_t edge_age) {
    uint32_t third = corners[2], code = third == state->next ? 0 : vertex_age(state, third);
    if (third == state->next) {
        remember_vertex(state, state->next++);
    } else if (code < 1 || code > 12) {
        code = third + 1 == state->last ? 13 : third == state->last + 1 ? 14 : FREE_INDEX;
        if (code == FREE_INDEX) spell_index(state, third);
        remember_vertex(state, state->last = third);
    }
    remember_edge(state, third, corners[1]);
    remember_edge(state, corners[0], third);
    return (uint8_t)(edge_age << 4 | code);
}

// Any other. `restarts` numbers new vertices from 0 again, as the next primitive in the stream does.
static uint8_t encode_lone_triangle(triangle_encoder *state, const uint32_t corners[3], bool restarts) {
    if (restarts) {
        state->next = 0;
        memset(state->edges, 0xff, sizeof state->edges);
        memset(state->vertices, 0xff, sizeof state->vertices);
    }
    uint32_t codes[3];
    for (size_t k = 0; k < 3; k++) {
        codes[k] = corners[k] == state->next ? 0 : k == 0 ? FREE_INDEX : MIN(vertex_age(state, corners[k]) + 1, 15U);
        state->next += codes[k] == 0;
    }
    uint8_t pair = (uint8_t)(codes[1] << 4 | codes[2]), entry = 0;
    while (entry < state->table_count && state->table[entry] != pair) entry++;
    bool is_short = !restarts && entry < SHORT_CODES && MAX(MAX(codes[0], codes[1]), codes[2]) != FREE_INDEX;
    if (is_short && entry == state->table_count) state->table[state->table_count++] = pair;
    if (!is_short) *state->data++ = pair;
    for (size_t k = 0; k < 3; k++) {
        if (codes[k] == FREE_INDEX) spell_index(state, corners[k]);
        if (codes[k] == FREE_INDEX || codes[k] == 0) remember_vertex(state, corners[k]);
        remember_edge(state, corners[(k + 1) % 3], corners[k]);
    }
    return is_short ? (uint8_t)(0xf0 | entry) : codes[0] == 0 ? 0xfe : 0xff;
}

// `corners` holds the first two again at its end, so that each rotation is a run of three.
static uint8_t encode_triangle(triangle_encoder *state, const uint32_t corners[5]) {
    // Whichever corner comes first, since the decoder may have turned it, and encoding again must give the same bytes.
    for (size_t k = 0; state->next > 0 && (corners[0] | corners[1] | corners[2]) == 3 && k < 3; k++) {
        if (corners[k] == 0 && corners[k + 1] == 1 && corners[k + 2] == 2)
            return encode_lone_triangle(state, corners + k, true);
    }
    for (uint32_t age = 0; age < FIFO_LENGTH - 1; age++) {
        uint64_t edge = state->edges[(state->edge_count - 1 - age) % FIFO_LENGTH];
        for (size_t k = 0; k < 3; k++) {
            if (edge == directed_edge(corners[k], corners[k + 1])) return encode_neighbor(state, corners + k, age);
        }
    }
    size_t first = 0;
    while (first < 3 && corners[first] != state->next) first++;
    return encode_lone_triangle(state, corners + first % 3, false);
}

static uint8_t *encode_triangle_stream(uint8_t *to, const meshopt_stream *stream) {
    *to++ = TRIANGLES_HEADER;
    triangle_encoder state = {.table_count = 1, .data = to + stream->count / 3};
    memset(state.edges, 0xff, sizeof state.edges);
    memset(state.vertices, 0xff, sizeof state.vertices);
    for (size_t i = 0; i < stream->count; i += 3) {
        uint32_t a = stream_index(stream, i), b = stream_index(stream, i + 1), c = stream_index(stream, i + 2);
        *to++ = encode_triangle(&state, (uint32_t[]){a, b, c, a, b});
    }
    return (uint8_t *)memcpy(state.data, state.table, sizeof state.table) + sizeof state.table;
}

uint64_t ingot__meshopt_bound(const meshopt_stream *stream) {
    if (stream->mode != MESHOPT_ATTRIBUTES) return 6 * (uint64_t)stream->count + 32;
    // At worst each group has a header byte of its own.
    return ((uint64_t)stream->count / BYTE_GROUP + 2) * (BYTE_GROUP + 1) * stream->stride + ATTRIBUTES_TAIL;
}

size_t ingot__meshopt_encode(uint8_t *destination, const meshopt_stream *stream) {
    assert(stream->count > 0 && (stream->mode != MESHOPT_TRIANGLES || stream->count % 3 == 0));
    assert(stream->mode == MESHOPT_ATTRIBUTES ? stream->stride % 4 == 0 : stream->stride == 2 || stream->stride == 4);
    const uint8_t *end = stream->mode == MESHOPT_TRIANGLES ? encode_triangle_stream(destination, stream)
                         : stream->mode == MESHOPT_INDICES
                             ? encode_index_stream(destination, stream)
                             : encode_attribute_stream(destination, stream->data, stream->count, stream->stride);
    return (size_t)(end - destination);
}
