// Works on four triangles at a time, a triangle in each lane. The time goes to square roots and divisions of doubles,
// which are written as loops over the lanes for the compiler to pair up.
#include "geometry/faces.h"

#include "geometry/vec3x4.h"

enum {
    FOUR_TRIANGLES = 12  // Their corners.
};

typedef struct wide_vec3x4 {
    double x[4], y[4], z[4];
} wide_vec3x4;

ALWAYS_INLINE wide_vec3x4 widen_four(vec3x4 v) {
    wide_vec3x4 wide;
    for (size_t i = 0; i < 4; i++) {
        wide.x[i] = float4_lane(v.x, i);
        wide.y[i] = float4_lane(v.y, i);
        wide.z[i] = float4_lane(v.z, i);
    }
    return wide;
}

ALWAYS_INLINE wide_vec3x4 four_edges(const wide_vec3x4 *from, const wide_vec3x4 *to) {
    wide_vec3x4 edge;
    for (size_t i = 0; i < 4; i++) {
        edge.x[i] = to->x[i] - from->x[i];
        edge.y[i] = to->y[i] - from->y[i];
        edge.z[i] = to->z[i] - from->z[i];
    }
    return edge;
}

// Each face's normal times twice its area.
ALWAYS_INLINE wide_vec3x4 four_face_vectors(const wide_vec3x4 corners[3]) {
    wide_vec3x4 a = four_edges(&corners[0], &corners[1]), b = four_edges(&corners[0], &corners[2]), face;
    for (size_t i = 0; i < 4; i++) {
        face.x[i] = a.y[i] * b.z[i] - a.z[i] * b.y[i];
        face.y[i] = a.z[i] * b.x[i] - a.x[i] * b.z[i];
        face.z[i] = a.x[i] * b.y[i] - a.y[i] * b.x[i];
    }
    return face;
}

// The lanes of a zero vector become NaN, and are those that `exists` leaves out.
ALWAYS_INLINE vec3x4 four_directions(wide_vec3x4 v, mask4 *exists) {
    float x[4], y[4], z[4];
    for (size_t i = 0; i < 4; i++) {
        double length = sqrt(v.x[i] * v.x[i] + v.y[i] * v.y[i] + v.z[i] * v.z[i]);
        x[i] = (float)(v.x[i] / length);
        y[i] = (float)(v.y[i] / length);
        z[i] = (float)(v.z[i] / length);
    }
    *exists = float4_equal(float4_load(x), float4_load(x));
    return (vec3x4){float4_load(x), float4_load(y), float4_load(z)};
}

ALWAYS_INLINE vec3x4 or_default_normal(vec3x4 direction, mask4 exists) {
    vec3x4 kept = vec3x4_keep(direction, exists);
    kept.z = float4_select(exists, direction.z, float4_all(DEFAULT_NORMAL.z));
    return kept;
}

// The indices of the four triangles from `first` on. Past the surface's end, its last triangle repeats in `spare`.
ALWAYS_INLINE const uint32_t *four_triangles(uint32_t spare[FOUR_TRIANGLES], const surface *mesh, uint32_t first) {
    uint32_t left = mesh->corner_count - first;
    if (LIKELY(left >= FOUR_TRIANGLES)) return mesh->indices + first;
    for (uint32_t i = 0; i < FOUR_TRIANGLES; i++) spare[i] = mesh->indices[first + (i < left ? i : left - 3 + i % 3)];
    return spare;
}

// At one corner of each of four triangles.
ALWAYS_INLINE vec3x4 at_four_corners(const ingot_vec3 *values, const uint32_t *indices) {
    return vec3x4_of(values[indices[0]], values[indices[3]], values[indices[6]], values[indices[9]]);
}

ALWAYS_INLINE void widen_corners(wide_vec3x4 corners[3], const surface *mesh, const uint32_t *indices) {
    UNROLLED for (size_t i = 0; i < 3; i++) corners[i] = widen_four(at_four_corners(mesh->positions, indices + i));
}

ALWAYS_INLINE ingot_vec3 lane_of_four(vec3x4 v, size_t lane) {
    return (ingot_vec3){float4_lane(v.x, lane), float4_lane(v.y, lane), float4_lane(v.z, lane)};
}

void ingot__flat_faces(flat_face *faces, const surface *mesh) {
    for (uint32_t first = 0; first < mesh->corner_count; first += FOUR_TRIANGLES, faces += 4) {
        uint32_t spare[FOUR_TRIANGLES];
        wide_vec3x4 corners[3];
        mask4 has_area;
        widen_corners(corners, mesh, four_triangles(spare, mesh, first));
        vec3x4 normal = four_directions(four_face_vectors(corners), &has_area);
        normal = or_default_normal(normal, has_area);
        float4x4 rows = float4_transpose((float4[4]){normal.x, normal.y, normal.z, float4_from_bits(has_area)});
        static_assert(sizeof rows == 4 * sizeof *faces, "a face is a row");
        memcpy(faces, &rows, sizeof rows);
    }
}

// Writes the shares at the first, second and third corners. Returns the lanes whose triangle has an area.
static mask4 share_four_normals(vec3x4 shares[3], const surface *mesh, const uint32_t *indices) {
    wide_vec3x4 corners[3];
    vec3x4 edges[3];
    mask4 has_area, has_length;
    widen_corners(corners, mesh, indices);
    vec3x4 normal = four_directions(four_face_vectors(corners), &has_area);
    UNROLLED for (size_t i = 0; i < 3; i++) {
        edges[i] = four_directions(four_edges(&corners[i], &corners[(i + 1) % 3]), &has_length);
    }
    UNROLLED for (size_t i = 0; i < 3; i++) {
        float4 cosine = float4_subtract(float4_all(0), vec3x4_dot(edges[(i + 2) % 3], edges[i]));
        shares[i] = vec3x4_keep(vec3x4_scale(normal, float4_angle(cosine)), has_area);
    }
    return has_area;
}

void ingot__normal_shares(ingot_vec3 *shares, uint8_t *kinds, const surface *mesh) {
    for (uint32_t first = 0; first < mesh->corner_count; first += FOUR_TRIANGLES) {
        uint32_t spare[FOUR_TRIANGLES], count = MIN(mesh->corner_count - first, (uint32_t)FOUR_TRIANGLES) / 3;
        vec3x4 at_corners[3];
        mask4 has_area = share_four_normals(at_corners, mesh, four_triangles(spare, mesh, first));
        for (size_t lane = 0; lane < count; lane++) {
            *kinds++ = int4_lane(has_area, lane) ? TRIANGLE_PLAIN : TRIANGLE_COLLAPSED;
            for (size_t i = 0; i < 3; i++) *shares++ = lane_of_four(at_corners[i], lane);
        }
    }
}

// `matters` gets the lanes that are not zero.
ALWAYS_INLINE vec3x4 four_deltas(vec3x4 share, vec3x4 normal, mask4 *matters) {
    // A group's sum starts at zero, which turns a negative zero in its only share into a positive one.
    float4 zero = float4_all(0);
    share = (vec3x4){float4_add(zero, share.x), float4_add(zero, share.y), float4_add(zero, share.z)};
    mask4 exists;
    vec3x4 delta = vec3x4_subtract(four_directions(widen_four(share), &exists), normal);
    float4 largest = float4_max(float4_max(float4_abs(delta.x), float4_abs(delta.y)), float4_abs(delta.z));
    *matters = int4_and(exists, float4_less(float4_all(NEGLIGIBLE_DELTA), largest));
    return vec3x4_keep(delta, *matters);
}

uint32_t ingot__facet_deltas(ingot_vec3 *deltas, const surface *moved) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < moved->corner_count; first += FOUR_TRIANGLES) {
        uint32_t spare[FOUR_TRIANGLES], left = moved->corner_count - first;
        const uint32_t *indices = four_triangles(spare, moved, first);
        vec3x4 shares[3];
        share_four_normals(shares, moved, indices);
        UNROLLED for (size_t i = 0; i < 3; i++) {
            mask4 matters;
            vec3x4 delta = four_deltas(shares[i], at_four_corners(moved->normals, indices + i), &matters);
            UNROLLED for (size_t lane = 0; lane < 4; lane++) {
                deltas[indices[3 * lane + i]] = lane_of_four(delta, lane);
                count += (uint32_t)int4_lane(matters, lane) & (3 * lane < left);
            }
        }
    }
    return count;
}
