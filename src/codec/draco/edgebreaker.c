// Builds the faces of a mesh from its Edgebreaker symbols: "EdgeBreaker Decoder" in the specification.
//
// The symbols are undone last to first (Isenburg and Snoeyink, "Spirale Reversi"). Each adds a face at the *gate*, an
// open edge of the face before it:
//
//   E     starts a new patch, and leaves the old gate on a stack
//   L, R  add a face with a new vertex
//   C     fills the notch between the gate and the open edge beside it, which closes a fan
//   S     joins the gate to one from the stack, which merges two vertices
//
// The specification renames a merged vertex in every face. Only the two outer corners of a fan are ever looked at
// here, so this renames one corner and lists the merge, and the cost stays linear.
#include "codec/draco/connectivity.h"

enum {
    LEAST_VALENCE = 2,
    VALENCE_CONTEXT_COUNT = 6
};

typedef enum edgebreaker_symbol {
    SYMBOL_C,
    SYMBOL_S,
    SYMBOL_L,
    SYMBOL_R,
    SYMBOL_E,
    NO_SYMBOL
} edgebreaker_symbol;

// Where a mesh has a handle or a hole, an S takes its second gate from an earlier face instead of the stack.
typedef struct topology_split {
    uint32_t source_face, joining_face;
    bool is_right_edge;
} topology_split;

struct draco_edgebreaker {
    const draco_decoder *decoder;
    draco_connectivity *mesh;
    uint32_t vertex_capacity;

    topology_split *splits;  // The last is needed first.
    uint32_t split_count;
    uint32_t *split_gates;  // For each symbol, the gate that a split has left for it, or 0. NULL without splits.

    // The standard coding has a bit for C and three for the others.
    const uint8_t *plain_symbols;
    uint64_t plain_bit_count;
    // The valence coding has a run for each valence of the gate's first vertex. Each is used from its end.
    draco_symbols contexts[VALENCE_CONTEXT_COUNT];

    uint32_t *gates;  // The stack.
    uint32_t gate_count;
    draco_bits closes_patch;  // For each gate that is left in the end, whether a last face fills the hole behind it.
};

static bool read_topology_splits(draco_decoder *decoder, draco_edgebreaker *all) {
    draco_reader *in = &decoder->in;
    uint32_t count = draco_read_varint(in), symbol_count = decoder->header.symbol_count;
    if (count == 0) return true;
    if (count > draco_bytes_left(in) / 2) return DRACO_DAMAGED(decoder->work, decoder, "it is cut short");
    all->splits = NEW(&decoder->memory, topology_split, count);
    all->split_gates = all->splits ? NEW_ZEROED(&decoder->memory, uint32_t, symbol_count) : NULL;
    if (!all->split_gates) return false;
    uint64_t source = 0;  // The encoder counts the symbols from the other end.
    for (uint32_t i = 0; i < count; i++) {
        if (!draco_goes_on(decoder->work, i, count)) return false;
        source += draco_read_varint(in);
        uint32_t distance = draco_read_varint(in);
        if (source >= symbol_count || distance > source) {
            return DRACO_DAMAGED(decoder->work, decoder, "a topology split names a face that is not there");
        }
        all->splits[i].source_face = symbol_count - 1 - (uint32_t)source;
        all->splits[i].joining_face = all->splits[i].source_face + distance;
    }
    const uint8_t *edges = draco_take(in, ((uint64_t)count + 7) / 8);
    if (!draco_check_reader(decoder)) return false;
    for (uint32_t i = 0; i < count; i++) all->splits[i].is_right_edge = edges[i / 8] >> i % 8 & 1;
    all->split_count = count;
    return true;
}

// Each context's symbols follow a NO_SYMBOL, which stops a stream that asks for too many.
static bool open_valence_contexts(draco_decoder *decoder, draco_edgebreaker *all) {
    uint32_t left = decoder->header.face_count;
    uint32_t *values = NEW(&decoder->memory, uint32_t, left + VALENCE_CONTEXT_COUNT);
    if (!values) return false;
    for (size_t i = 0; i < VALENCE_CONTEXT_COUNT; i++) {
        uint32_t count = draco_read_varint(&decoder->in);
        if (count > left) return DRACO_DAMAGED(decoder->work, decoder, "it has more symbols than faces");
        *values++ = NO_SYMBOL;
        if (!ingot__draco_open_symbols(decoder, &all->contexts[i], values, count, 1, false)) return false;
        values += count;
        left -= count;
    }
    return draco_check_reader(decoder);
}

static bool allocate_corner_table(draco_decoder *decoder, draco_edgebreaker *all) {
    const draco_header *header = &decoder->header;
    arena *memory = &decoder->memory;
    draco_connectivity *mesh = all->mesh;
    all->vertex_capacity =
        (uint32_t)MIN((uint64_t)header->vertex_count + header->split_count, 3ULL * header->face_count);
    *mesh = (draco_connectivity){.face_count = header->face_count, .indices = decoder->indices};
    return (mesh->opposite = NEW(memory, uint32_t, 4ULL * header->face_count)) &&
           (mesh->vertices = NEW(memory, draco_vertex, all->vertex_capacity)) &&
           (mesh->is_inner = NEW_ZEROED(memory, uint8_t, all->vertex_capacity)) &&
           (mesh->merges = NEW(memory, draco_merge, MIN(header->split_count, header->symbol_count))) &&
           (mesh->listed = NEW_ZEROED(memory, draco_seams, header->seam_set_count)) &&
           (all->gates = NEW(memory, uint32_t, all->vertex_capacity / 3 + 1));
}

draco_edgebreaker *ingot__draco_open_edgebreaker(draco_decoder *decoder, draco_connectivity *mesh) {
    const draco_header *header = &decoder->header;
    if (header->symbol_coding != DRACO_STANDARD_SYMBOLS && header->symbol_coding != DRACO_VALENCE_SYMBOLS) {
        (void)DRACO_DAMAGED(decoder->work, decoder, "its Edgebreaker coding is not one of version 2.2");
        return NULL;
    }
    draco_edgebreaker *all = NEW(&decoder->memory, draco_edgebreaker, 1);
    if (!all) return NULL;
    *all = (draco_edgebreaker){.decoder = decoder, .mesh = mesh};
    if (!allocate_corner_table(decoder, all) || !read_topology_splits(decoder, all)) return NULL;
    if (header->symbol_coding == DRACO_STANDARD_SYMBOLS) {
        uint32_t size = draco_read_varint(&decoder->in);
        all->plain_symbols = draco_take(&decoder->in, size);
        all->plain_bit_count = 8ULL * size;
    }
    if (!ingot__draco_open_bits(decoder, &all->closes_patch)) return NULL;
    for (uint32_t i = 0; i < header->seam_set_count; i++) {
        if (!ingot__draco_open_bits(decoder, &mesh->listed[i].bits)) return NULL;
    }
    return header->symbol_coding == DRACO_STANDARD_SYMBOLS || open_valence_contexts(decoder, all) ? all : NULL;
}

// The mesh as it grows. The gate is always the first corner of the last face.
typedef struct growing_mesh {
    uint32_t *opposite, *indices;
    draco_vertex *vertices;
    uint32_t vertex_count, vertex_capacity;
    uint32_t corner;              // The first of the face that is being added.
    uint32_t gate_from, gate_to;  // The vertices of the gate's next and previous corners.
} growing_mesh;

// The new face's first edge becomes the gate. Its other two are joined to these corners, or open.
ALWAYS_INLINE void add_face(growing_mesh *at, uint32_t tip, uint32_t from, uint32_t to, uint32_t facing_from,
                            uint32_t facing_to) {
    uint32_t corner = at->corner, *vertices = at->indices + draco_index_of(corner);
    vertices[0] = tip;
    vertices[1] = at->gate_from = from;
    vertices[2] = at->gate_to = to;
    at->opposite[corner] = DRACO_NO_CORNER;
    at->opposite[corner + 1] = facing_from;
    at->opposite[corner + 2] = facing_to;
    at->opposite[facing_from] = corner + 1;
    at->opposite[facing_to] = corner + 2;
}

// The open edge on the left of a vertex's fan.
ALWAYS_INLINE uint32_t open_edge_at(const growing_mesh *at, uint32_t vertex) {
    return draco_next(at->vertices[vertex].corner);
}

ALWAYS_INLINE uint32_t vertex_at(const growing_mesh *at, uint32_t corner) {
    return at->indices[draco_index_of(corner)];
}

ALWAYS_INLINE bool undo_c(growing_mesh *at, uint8_t *is_inner) {
    uint32_t closed = at->gate_from, to = at->gate_to, leftmost = at->vertices[closed].corner;
    uint32_t beside = draco_next(leftmost), from = vertex_at(at, draco_previous(leftmost));
    if (UNLIKELY(from == to || at->opposite[beside] != DRACO_NO_CORNER)) return false;
    add_face(at, closed, from, to, at->corner - 4, beside);
    is_inner[closed] = true;
    at->vertices[from].valence++;
    at->vertices[to].valence++;
    at->vertices[to].corner = at->corner + 2;
    return true;
}

ALWAYS_INLINE bool undo_l_or_r(growing_mesh *at, bool is_r) {
    if (UNLIKELY(at->vertex_count == at->vertex_capacity)) return false;
    uint32_t from = at->gate_from, to = at->gate_to, added = at->vertex_count++, corner = at->corner;
    if (is_r) {
        add_face(at, to, from, added, DRACO_NO_CORNER, corner - 4);
    } else {
        add_face(at, from, added, to, corner - 4, DRACO_NO_CORNER);
    }
    at->vertices[added] = (draco_vertex){is_r ? corner + 2 : corner + 1, 2};
    at->vertices[from].valence++;
    at->vertices[to].valence++;
    at->vertices[to].corner = is_r ? corner : corner + 2;
    return true;
}

ALWAYS_INLINE bool undo_e(growing_mesh *at, draco_edgebreaker *all) {
    if (at->vertex_capacity - at->vertex_count < 3) return false;
    if (at->corner > 0) all->gates[all->gate_count++] = at->corner - 4;
    uint32_t first = at->vertex_count;
    add_face(at, first, first + 1, first + 2, DRACO_NO_CORNER, DRACO_NO_CORNER);
    for (uint32_t k = 0; k < 3; k++) at->vertices[at->vertex_count++] = (draco_vertex){at->corner + k, 2};
    return true;
}

ALWAYS_INLINE bool undo_s(growing_mesh *at, draco_edgebreaker *all) {
    draco_connectivity *mesh = all->mesh;
    uint32_t other = all->split_gates ? all->split_gates[at->corner / 4] : 0;
    if (other == 0) {
        if (all->gate_count == 0) return false;
        other = all->gates[--all->gate_count];
    }
    if (at->opposite[other] != DRACO_NO_CORNER || mesh->merge_count == all->decoder->header.split_count) return false;
    uint32_t kept = vertex_at(at, draco_previous(other)), from = vertex_at(at, draco_next(other));
    uint32_t lost = at->gate_from, to = at->gate_to, leftmost = at->vertices[lost].corner;
    // No face may end up with one vertex twice.
    if (kept == lost || kept == to || from == lost || from == to || leftmost == DRACO_NO_CORNER ||
        vertex_at(at, draco_previous(leftmost)) == kept) {
        return false;
    }
    add_face(at, kept, from, to, at->corner - 4, other);
    at->vertices[from].valence++;
    at->vertices[to].valence++;
    at->vertices[to].corner = at->corner + 2;
    at->vertices[kept].valence += at->vertices[lost].valence;
    at->vertices[kept].corner = leftmost;
    at->indices[draco_index_of(leftmost)] = kept;
    at->vertices[lost].corner = DRACO_NO_CORNER;
    mesh->merges[mesh->merge_count++] = (draco_merge){lost, kept};
    return true;
}

// Leaves edges of this face for the S symbols that will want them. Returns the next face to do so.
static uint32_t leave_split_gates(draco_edgebreaker *all, uint32_t face) {
    for (; all->split_count > 0; all->split_count--) {
        const topology_split *split = &all->splits[all->split_count - 1];
        if (split->source_face != face) return split->source_face;
        all->split_gates[split->joining_face] = 4 * face + (split->is_right_edge ? 1 : 2);
    }
    return UINT32_MAX;
}

static bool refuse_symbols(job *work, const draco_edgebreaker *all) {
    return DRACO_DAMAGED(work, all->decoder, "its Edgebreaker symbols do not make the mesh that it declares");
}

FOLDED bool undo_symbols(job *work, draco_edgebreaker *all, growing_mesh *grown, bool by_valence) {
    growing_mesh at = *grown;
    uint8_t *is_inner = all->mesh->is_inner;
    const uint32_t *unused[VALENCE_CONTEXT_COUNT];
    for (size_t i = 0; i < VALENCE_CONTEXT_COUNT; i++) unused[i] = all->contexts[i].end;
    uint32_t count = all->decoder->header.symbol_count, next_split = leave_split_gates(all, UINT32_MAX);
    uint64_t position = 0;
    for (uint32_t face = 0; face < count; face++, at.corner += 4) {
        if (!draco_goes_on(work, face, count)) return false;
        uint32_t symbol = SYMBOL_E;
        if (!by_valence) {
            if (position >= all->plain_bit_count) return refuse_symbols(work, all);
            // The bits that close the patches come next, so a second byte is there.
            uint32_t bits = (uint32_t)load_u16(all->plain_symbols + position / 8) >> position % 8;
            symbol = bits & 1 ? SYMBOL_S + (bits >> 1 & 3) : SYMBOL_C;
            position += 1 + 2 * (bits & 1);
            if (face == 0 && symbol != SYMBOL_E) return refuse_symbols(work, all);
        } else if (face > 0) {
            symbol = *--unused[MIN(at.vertices[at.gate_from].valence - LEAST_VALENCE, VALENCE_CONTEXT_COUNT - 1U)];
        }
        bool fits = symbol == SYMBOL_C   ? undo_c(&at, is_inner)
                    : symbol == SYMBOL_R ? undo_l_or_r(&at, true)
                    : symbol == SYMBOL_L ? undo_l_or_r(&at, false)
                    : symbol == SYMBOL_E ? undo_e(&at, all)
                                         : symbol == SYMBOL_S && undo_s(&at, all);
        if (UNLIKELY(!fits)) return refuse_symbols(work, all);
        if (UNLIKELY(face == next_split)) next_split = leave_split_gates(all, face);
    }
    if (count > 0) all->gates[all->gate_count++] = at.corner - 4;
    *grown = at;
    return true;
}

// The face at which the encoder began has no symbol. It fills a hole with three edges.
static bool close_patch(growing_mesh *at, uint8_t *is_inner, uint32_t gate) {
    uint32_t edges[3] = {gate}, vertices[3];
    for (size_t k = 0; k < 3; k++) {
        if (at->opposite[edges[k]] != DRACO_NO_CORNER) return false;
        vertices[k] = vertex_at(at, draco_next(edges[k]));
        if (is_inner[vertices[k]] || at->vertices[vertices[k]].corner == DRACO_NO_CORNER) return false;
        is_inner[vertices[k]] = true;
        if (k < 2) edges[k + 1] = open_edge_at(at, vertices[k]);
    }
    if (open_edge_at(at, vertices[2]) != gate) return false;
    add_face(at, vertices[1], vertices[2], vertices[0], edges[1], edges[2]);
    at->opposite[at->corner] = gate;
    at->opposite[gate] = at->corner;
    at->corner += 4;
    return true;
}

bool ingot__draco_build_faces(job *work, draco_edgebreaker *symbols) {
    draco_connectivity *mesh = symbols->mesh;
    growing_mesh at = {mesh->opposite, mesh->indices, mesh->vertices, 0, symbols->vertex_capacity, 0, 0, 0};
    if (symbols->plain_symbols) {
        if (!undo_symbols(work, symbols, &at, false)) return false;
    } else if (!ingot__draco_decode_symbols(work, symbols->contexts, VALENCE_CONTEXT_COUNT) ||
               !undo_symbols(work, symbols, &at, true)) {
        return false;
    }
    for (uint32_t i = 0; i < symbols->gate_count; i++) {
        if (!draco_goes_on(work, i, symbols->gate_count)) return false;
        if (!draco_next_bit(&symbols->closes_patch)) continue;
        uint32_t gate = symbols->gates[symbols->gate_count - 1 - i];
        if (at.corner == 4 * mesh->face_count || !close_patch(&at, mesh->is_inner, gate)) {
            return refuse_symbols(work, symbols);
        }
    }
    mesh->vertex_count = at.vertex_count;
    return at.corner == 4 * mesh->face_count || refuse_symbols(work, symbols);
}
