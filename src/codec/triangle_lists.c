// The decoder follows appendix A of EXT_meshopt_compression, and mirrors the encoder in meshopt_encode.c.
#include "codec/triangle_lists.h"

#include "codec/meshopt_encode.h"

enum {
    PAIR_TABLE_SIZE = 16  // It ends the stream. No triangle has more data, so reading one never leaves the stream.
};

// The latest edges and vertices. The counters are apart from them, so that they can stay in registers.
typedef struct recent_corners {
    uint32_t edges[FIFO_LENGTH][2], vertices[FIFO_LENGTH];
} recent_corners;

typedef struct triangle_decoder {
    recent_corners *recent;
    uint32_t edge_count, vertex_count;  // Pushed so far.
    uint32_t next, last;                // The next new vertex, and the last index that was spelled out.
    const uint8_t *data, *table;
} triangle_decoder;

ALWAYS_INLINE uint32_t read_spelled_index(triangle_decoder *state) {
    uint32_t value = 0, byte = 0x80;
    for (uint32_t shift = 0; byte >= 0x80 && shift < 32; shift += 7) {
        byte = *state->data++;
        value |= (byte & 0x7f) << shift;
    }
    return state->last += unzigzag(value);
}

ALWAYS_INLINE void push_edge(triangle_decoder *state, uint32_t from, uint32_t to) {
    uint32_t *edge = state->recent->edges[state->edge_count++ % FIFO_LENGTH];
    edge[0] = from;
    edge[1] = to;
}

// The oldest vertex is lost either way, but no code can name it. That spares a branch.
ALWAYS_INLINE void push_vertex_if(bool is_pushed, triangle_decoder *state, uint32_t vertex) {
    state->recent->vertices[state->vertex_count % FIFO_LENGTH] = vertex;
    state->vertex_count += is_pushed;
}

ALWAYS_INLINE void decode_neighbor(triangle_decoder *state, uint32_t corners[3], uint32_t edge_age, uint32_t code) {
    const uint32_t *edge = state->recent->edges[(state->edge_count - 1 - edge_age) % FIFO_LENGTH];
    corners[0] = edge[0];
    corners[1] = edge[1];
    if (UNLIKELY(code == FREE_INDEX)) {
        push_vertex_if(true, state, corners[2] = read_spelled_index(state));
    } else {
        // Which of the three it is cannot be foreseen, so masks choose: new, recent, or beside the last spelled one.
        uint32_t is_new = 0U - (code == 0), is_beside = 0U - (code > 12);
        uint32_t recent = state->recent->vertices[(state->vertex_count - 1 - code) % FIFO_LENGTH];
        state->last += (2 * code - 27) & is_beside;
        corners[2] = (state->next & is_new) | (state->last & is_beside) | (recent & ~(is_new | is_beside));
        state->next -= is_new;
        push_vertex_if((is_new | is_beside) & 1, state, corners[2]);
    }
    push_edge(state, corners[2], corners[1]);
    push_edge(state, corners[0], corners[2]);
}

ALWAYS_INLINE void decode_lone_triangle(triangle_decoder *state, uint32_t corners[3], uint32_t entry) {
    uint32_t pair = entry < SHORT_CODES ? state->table[entry] : *state->data++;
    if (entry >= SHORT_CODES && pair == 0) {
        state->next = 0;
        memset(state->recent, 0xff, sizeof *state->recent);
    }
    const uint32_t codes[3] = {entry == FREE_INDEX ? FREE_INDEX : 0, pair >> 4, pair & 15};
    UNROLLED for (size_t k = 0; k < 3; k++) {
        corners[k] = codes[k] == 0            ? state->next++
                     : codes[k] == FREE_INDEX ? read_spelled_index(state)
                                              : state->recent->vertices[(state->vertex_count - codes[k]) % FIFO_LENGTH];
    }
    UNROLLED for (size_t k = 0; k < 3; k++) {
        push_vertex_if(codes[k] == 0 || codes[k] == FREE_INDEX, state, corners[k]);
        push_edge(state, corners[(k + 1) % 3], corners[k]);
    }
}

// Without `turn_reader`, the triangles stay as the stream has them.
static bool decode_triangle_stream(const uint8_t *stream, size_t size, column_reader *turn_reader, uint32_t *indices,
                                   size_t triangle_count, uint32_t base) {
    static const uint8_t places[] = {0, 1, 2, 0, 1, 2};
    if (size < 1 + triangle_count + PAIR_TABLE_SIZE || *stream != TRIANGLES_HEADER) return false;
    const uint8_t *codes = stream + 1;
    recent_corners recent;
    triangle_decoder state = {memset(&recent, 0xff, sizeof recent), .data = codes + triangle_count,
                              .table = stream + size - PAIR_TABLE_SIZE};
    uint8_t turns[COLUMN_BLOCK] = {0};
    for (size_t first = 0; first < triangle_count; first += COLUMN_BLOCK) {
        size_t length = MIN(triangle_count - first, (size_t)COLUMN_BLOCK);
        if (turn_reader && !ingot__decode_byte_plane(turn_reader, turns, length)) return false;
        for (size_t i = 0; i < length; i++, indices += 3) {
            if (UNLIKELY(state.data > state.table)) return false;
            uint32_t code = *codes++, corners[3];
            if (LIKELY(code < 0xf0)) {
                decode_neighbor(&state, corners, code >> 4, code & 15);
            } else {
                decode_lone_triangle(&state, corners, code & 15);
            }
            const uint8_t *turned = places + (turns[i] & 3);
            UNROLLED for (size_t k = 0; k < 3; k++) indices[turned[k]] = corners[k] + base;
        }
    }
    return state.data == state.table;
}

bool ingot__decode_triangle_list(column_reader *in, uint32_t *indices, uint32_t count, uint32_t base) {
    uint32_t size;
    if (count % 3 || !take_bytes(in, &size, sizeof size) || size > (size_t)(in->end - in->next)) return false;
    const uint8_t *stream = in->next;
    in->next += size;
    return decode_triangle_stream(stream, size, in, indices, count / 3, base);
}

static uint8_t find_turn(const uint32_t *decoded, const uint32_t *wanted) {
    if (decoded[0] == wanted[0] && decoded[1] == wanted[1] && decoded[2] == wanted[2]) return 0;
    if (decoded[0] == wanted[1] && decoded[1] == wanted[2] && decoded[2] == wanted[0]) return 1;
    assert(decoded[0] == wanted[2] && decoded[1] == wanted[0] && decoded[2] == wanted[1]);
    return 2;
}

uint8_t *ingot__encode_triangle_list(uint8_t *to, const uint32_t *indices, uint32_t count, uint32_t *room) {
    meshopt_stream source = {(const uint8_t *)indices, .count = count, .stride = 4, .mode = MESHOPT_TRIANGLES};
    uint8_t *stream = to + sizeof(uint32_t);
    uint32_t size = (uint32_t)ingot__meshopt_encode(stream, &source);
    memcpy(to, &size, sizeof size);
    (void)decode_triangle_stream(stream, size, NULL, room, count / 3, 0);
    to = stream + size;
    for (size_t first = 0; first < count / 3; first += COLUMN_BLOCK) {
        size_t length = MIN(count / 3 - first, (size_t)COLUMN_BLOCK);
        uint8_t turns[COLUMN_BLOCK] = {0};
        for (size_t i = 0; i < length; i++) turns[i] = find_turn(room + 3 * (first + i), indices + 3 * (first + i));
        to = ingot__encode_byte_plane(to, turns, (length + BYTE_GROUP - 1) / BYTE_GROUP);
    }
    return to;
}
