// Turns the vertices of an Edgebreaker mesh into points: "Boundary Decoder" and the first half of "Attributes Decoder"
// in the specification.
//
// Points are numbered vertex by vertex, and rightward around each fan. Most vertices lie on no seam and are one point,
// so only the fans of the others are walked. The wedges of each set of seams then follow from the list of points.
#include "codec/draco/connectivity.h"

// Marks an entry of the indices that is a point already, while the others are still vertices.
#define IS_POINT 0x80000000U

typedef struct point_numbering {
    draco_decoder *decoder;
    draco_connectivity *mesh;
    uint32_t *first_point;  // For each vertex. Until the points are numbered: the vertex that it was merged into.
    draco_seams **cutting;  // The distinct sets that have a seam.
    uint32_t cutting_count;
    const uint8_t *is_cut;  // By any of them.
    uint64_t seam_count;
    uint32_t *left_edge;  // For each point, where its part of the fan begins.
    uint32_t *leads_to;   // For each point, another of its wedge.
} point_numbering;

// A merged vertex takes the entry of the one that it became. That may have been merged in its turn, but only later.
static void follow_merges(uint32_t *entries, const draco_connectivity *mesh) {
    for (uint32_t i = mesh->merge_count; i-- > 0;) entries[mesh->merges[i].lost] = entries[mesh->merges[i].kept];
}

// For each vertex, the one that it was merged into, or itself.
static uint32_t *list_kept_vertices(arena *memory, const draco_connectivity *mesh) {
    uint32_t *kept = NEW(memory, uint32_t, mesh->vertex_count);
    if (!kept) return NULL;
    for (uint32_t vertex = 0, count = mesh->vertex_count; vertex < count; vertex++) kept[vertex] = vertex;
    follow_merges(kept, mesh);
    return kept;
}

// Lists each inner edge by its lower corner, which is the order of the seams' bits.
static bool list_inner_edges(job *work, uint32_t *edges, uint32_t *edge_count, const draco_connectivity *mesh) {
    const uint32_t *opposite = mesh->opposite;
    uint32_t count = 0, face_count = mesh->face_count;
    for (uint32_t face = 0; face < face_count; face++) {
        if (!draco_goes_on(work, face, face_count)) return false;
        UNROLLED for (uint32_t k = 0; k < 3; k++) {
            edges[count] = 4 * face + k;
            count += opposite[4 * face + k] > 4 * face + DRACO_NO_CORNER;
        }
    }
    *edge_count = count;
    return true;
}

static bool allocate_cuts(arena *memory, draco_seams *seams, const draco_connectivity *mesh) {
    seams->is_cut = NEW_ZEROED(memory, uint8_t, 4ULL * mesh->face_count + 4);
    seams->cuts_at = seams->is_cut ? NEW_ZEROED(memory, uint8_t, mesh->vertex_count) : NULL;
    if (!seams->cuts_at) return false;
    seams->is_cut[DRACO_NO_CORNER] = true;
    return true;
}

static bool mark_seams(point_numbering *all, draco_seams *seams, const uint32_t *edges, size_t word_count) {
    const draco_connectivity *mesh = all->mesh;
    if (!allocate_cuts(&all->decoder->memory, seams, mesh)) return false;
    const uint32_t *opposite = mesh->opposite, *indices = mesh->indices, *merged_into = all->first_point;
    uint8_t *is_cut = seams->is_cut, *cuts_at = seams->cuts_at;
    uint64_t count = 0;
    for (size_t w = 0; w < word_count; w++) {
        if (!draco_goes_on(all->decoder->work, w, word_count)) return false;
        for (uint64_t word = seams->is_seam[w]; word; word &= word - 1, count++) {
            uint32_t corner = edges[64 * w + TRAILING_ZEROS(word)];
            uint32_t from = merged_into[indices[draco_index_of(draco_next(corner))]];
            uint32_t to = merged_into[indices[draco_index_of(draco_previous(corner))]];
            is_cut[corner] = is_cut[opposite[corner]] = true;
            cuts_at[from] = cuts_at[from] ? 2 : 1;
            cuts_at[to] = cuts_at[to] ? 2 : 1;
        }
    }
    all->seam_count += count;
    return true;
}

// Drops the bits that were decoded beyond the last edge, and finds an equal set: most files have one, or no seams.
static draco_seams *find_equal_seams(const point_numbering *all, draco_seams *seams, uint32_t edge_count) {
    size_t word_count = ((size_t)edge_count + 63) / 64;
    if (edge_count % 64) seams->is_seam[word_count - 1] &= ((uint64_t)1 << edge_count % 64) - 1;
    uint64_t any = 0;
    for (size_t w = 0; w < word_count; w++) any |= seams->is_seam[w];
    if (!any) return &all->mesh->whole;
    for (uint32_t i = 0; i < all->cutting_count; i++) {
        if (memcmp(all->cutting[i]->is_seam, seams->is_seam, 8 * word_count) == 0) return all->cutting[i];
    }
    return seams;
}

static bool unite_cuts(point_numbering *all) {
    all->is_cut = all->cutting_count > 0 ? all->cutting[0]->is_cut : NULL;
    if (all->cutting_count < 2) return true;
    size_t size = 4 * (size_t)all->mesh->face_count;
    uint8_t *united = NEW_COPY(&all->decoder->memory, uint8_t, all->is_cut, size);
    if (!united) return false;
    for (uint32_t i = 1; i < all->cutting_count; i++) {
        const uint8_t *is_cut = all->cutting[i]->is_cut;
        for (size_t corner = 0; corner < size; corner++) united[corner] |= is_cut[corner];
    }
    all->is_cut = united;
    return true;
}

static bool cut_along_seams(point_numbering *all) {
    draco_decoder *decoder = all->decoder;
    draco_connectivity *mesh = all->mesh;
    uint32_t set_count = decoder->header.seam_set_count, edge_count;
    uint32_t *edges = NEW(&decoder->memory, uint32_t, 3ULL * mesh->face_count / 2 + 1);
    if (!edges || !(all->cutting = NEW(&decoder->memory, draco_seams *, set_count)) ||
        !(mesh->sets = NEW(&decoder->memory, draco_seams *, set_count)) ||
        !list_inner_edges(decoder->work, edges, &edge_count, mesh)) {
        return false;
    }
    for (uint32_t i = 0; i < set_count; i++) {
        mesh->sets[i] = find_equal_seams(all, &mesh->listed[i], edge_count);
        if (mesh->sets[i] != &mesh->listed[i]) continue;
        all->cutting[all->cutting_count++] = mesh->sets[i];
        if (!mark_seams(all, mesh->sets[i], edges, ((size_t)edge_count + 63) / 64)) return false;
    }
    return unite_cuts(all);
}

// A lone seam does not divide a closed fan: both of its sides are the same wedge.
static bool divides_closed_fan(const point_numbering *all, uint32_t vertex, uint32_t edge) {
    for (uint32_t i = 0; i < all->cutting_count; i++) {
        if (all->cutting[i]->is_cut[edge] && all->cutting[i]->cuts_at[vertex] == 2) return true;
    }
    return false;
}

// Both edges are the left one of a corner of the fan. Past the right end of an open fan comes DRACO_NO_CORNER.
ALWAYS_INLINE uint32_t next_edge_of_fan(const uint32_t *opposite, uint32_t edge) {
    return opposite[draco_next(edge)];
}

static bool refuse_fans(const point_numbering *all) {
    return DRACO_DAMAGED(all->decoder->work, all->decoder, "the faces around a vertex do not form one fan");
}

// Gives each vertex its first point, and each corner of a divided fan its own.
static bool number_points(point_numbering *all, uint32_t capacity) {
    job *work = all->decoder->work;
    draco_connectivity *mesh = all->mesh;
    const uint32_t *opposite = mesh->opposite;
    const uint8_t *is_cut = all->is_cut;
    uint32_t *indices = mesh->indices, *vertex_of = mesh->vertex_of, *left_edge = all->left_edge;
    uint32_t count = 0, steps = 0, most_steps = 6 * mesh->face_count;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (!draco_goes_on(work, vertex, mesh->vertex_count)) return false;
        if (mesh->vertices[vertex].corner == DRACO_NO_CORNER) continue;
        uint32_t start = draco_next(mesh->vertices[vertex].corner), is_inner = mesh->is_inner[vertex];
        const uint8_t *first_divider = NULL;
        bool has_lone_seam = false;
        for (uint32_t i = all->cutting_count; i-- > 0;) {
            uint32_t cuts = all->cutting[i]->cuts_at[vertex];
            if (cuts > is_inner) first_divider = all->cutting[i]->is_cut;
            has_lone_seam |= cuts & is_inner;
        }
        // A closed fan starts at the next seam of the first set that divides it.
        if (first_divider && is_inner) {
            do {
                if (!draco_goes_on(work, steps, most_steps)) return false;
                start = next_edge_of_fan(opposite, start);
                if (start == DRACO_NO_CORNER || ++steps > most_steps) return refuse_fans(all);
            } while (!first_divider[start]);
        }
        all->first_point[vertex] = count;
        vertex_of[count] = vertex;
        left_edge[count] = is_inner ? start : DRACO_NO_CORNER;
        for (uint32_t edge = start; first_divider;) {
            if (!draco_goes_on(work, steps, most_steps)) return false;
            indices[draco_index_of(draco_previous(edge))] = count | IS_POINT;
            edge = next_edge_of_fan(opposite, edge);
            if (edge == start || edge == DRACO_NO_CORNER) break;
            // These are kept only if a point does begin here.
            vertex_of[count + 1] = vertex;
            left_edge[count + 1] = edge;
            count += UNLIKELY(has_lone_seam) ? divides_closed_fan(all, vertex, edge) : is_cut[edge];
            if (++steps > most_steps || count >= capacity) return refuse_fans(all);
        }
        if (++count > capacity) return refuse_fans(all);
    }
    mesh->point_count = count;
    return true;
}

// The specification is silent on a stream with no sets of seams. libdraco then keeps the vertices' own numbers, and
// moves the last vertex into each gap that a merge has left.
static void close_point_gaps(point_numbering *all) {
    draco_connectivity *mesh = all->mesh;
    uint32_t *vertex_of = mesh->vertex_of, count = mesh->vertex_count;
    for (uint32_t vertex = 0; vertex < count; vertex++) vertex_of[vertex] = vertex;
    for (uint32_t i = 0; i < mesh->merge_count; i++) {
        while (mesh->vertices[vertex_of[count - 1]].corner == DRACO_NO_CORNER) count--;
        if (mesh->merges[i].lost < count) vertex_of[mesh->merges[i].lost] = vertex_of[--count];
    }
    for (uint32_t point = 0; point < count; point++) all->first_point[vertex_of[point]] = point;
    mesh->point_count = count;
}

static bool finish_indices(const point_numbering *all) {
    job *work = all->decoder->work;
    uint32_t *indices = all->mesh->indices, face_count = all->mesh->face_count;
    const uint32_t *first_point = all->first_point;
    for (uint32_t face = 0; face < face_count; face++, indices += 3) {
        if (!draco_goes_on(work, face, face_count)) return false;
        UNROLLED for (size_t k = 0; k < 3; k++) {
            uint32_t entry = indices[k], is_vertex = (entry >> 31) - 1;
            indices[k] = (first_point[entry & is_vertex] & is_vertex) | (entry & ~is_vertex & ~IS_POINT);
        }
    }
    return true;
}

// A wedge begins with its vertex, or at a seam of its set. In a closed fan that does not begin at such a seam, the last
// wedge goes on into the first.
static bool find_wedges(const point_numbering *all, draco_seams *seams) {
    job *work = all->decoder->work;
    const uint32_t *vertex_of = all->mesh->vertex_of, *first_point = all->first_point, *left_edge = all->left_edge;
    const uint8_t *is_cut = seams->is_cut;
    uint32_t count = all->mesh->point_count, wedge = 0, wedge_count = 0;
    uint32_t *wedge_of = seams->wedge_of = NEW(&all->decoder->memory, uint32_t, count), *leads_to = all->leads_to;
    if (!wedge_of) return false;
    for (uint32_t point = 0; point < count; point++) {
        if (!draco_goes_on(work, point, count)) return false;
        uint32_t first = first_point[vertex_of[point]];
        wedge = MAX(wedge, MAX(first, point * is_cut[left_edge[point]]));
        leads_to[point] = wedge;
        leads_to[first] = is_cut[left_edge[first]] ? first : wedge;
    }
    for (uint32_t point = 0; point < count; point++) {
        wedge_of[point] = leads_to[leads_to[point]];
        wedge_count += wedge_of[point] == point;
    }
    seams->wedge_count = wedge_count;
    return true;
}

static bool find_whole_wedges(const point_numbering *all) {
    draco_connectivity *mesh = all->mesh;
    uint32_t *wedge_of = mesh->whole.wedge_of = NEW(&all->decoder->memory, uint32_t, mesh->point_count);
    if (!wedge_of) return false;
    for (uint32_t point = 0, count = mesh->point_count; point < count; point++) {
        wedge_of[point] = all->first_point[mesh->vertex_of[point]];
    }
    return true;
}

static bool find_all_wedges(point_numbering *all) {
    uint32_t count = all->mesh->point_count;
    if (!find_whole_wedges(all)) return false;
    if (all->cutting_count == 0) return true;
    if (!(all->leads_to = NEW(&all->decoder->memory, uint32_t, count))) return false;
    // A set that cuts alone has made the points, so those are its wedges.
    if (all->cutting_count == 1) {
        for (uint32_t point = 0; point < count; point++) all->leads_to[point] = point;
        all->cutting[0]->wedge_of = all->leads_to;
        all->cutting[0]->wedge_count = count;
        return true;
    }
    for (uint32_t i = 0; i < all->cutting_count; i++) {
        if (!find_wedges(all, all->cutting[i])) return false;
    }
    return true;
}

bool ingot__draco_start_whole(draco_decoder *decoder, draco_connectivity *mesh) {
    mesh->whole.wedge_count = mesh->vertex_count - mesh->merge_count;
    return allocate_cuts(&decoder->memory, &mesh->whole, mesh);
}

bool ingot__draco_view_vertices(draco_decoder *decoder, draco_connectivity *view, const draco_connectivity *mesh) {
    *view = *mesh;
    view->point_count = mesh->vertex_count;
    if (decoder->uses_threads)
        view->indices = NEW_COPY(&decoder->memory, uint32_t, mesh->indices, 3ULL * mesh->face_count);
    return view->indices && (view->whole.wedge_of = list_kept_vertices(&decoder->memory, mesh));
}

bool ingot__draco_assign_points(draco_decoder *decoder, draco_connectivity *mesh) {
    point_numbering all = {.decoder = decoder, .mesh = mesh, .first_point = list_kept_vertices(&decoder->memory, mesh)};
    if (!all.first_point) return false;
    bool has_sets = decoder->header.seam_set_count > 0;
    if (has_sets && !cut_along_seams(&all)) return false;

    uint32_t capacity = (uint32_t)MIN(mesh->vertex_count + 2 * all.seam_count, 3ULL * mesh->face_count);
    if (!(mesh->vertex_of = NEW(&decoder->memory, uint32_t, capacity + 2))) return false;
    if (!has_sets) {
        close_point_gaps(&all);
    } else if (!(all.left_edge = NEW(&decoder->memory, uint32_t, capacity + 2)) || !number_points(&all, capacity)) {
        return false;
    }
    follow_merges(all.first_point, mesh);
    if (!finish_indices(&all)) return false;
    decoder->point_count = mesh->point_count;
    return find_all_wedges(&all);
}
