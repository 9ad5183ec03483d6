// Generates tangents as tangents.h describes. The corners' shares are worked out four triangles at a time, a triangle
// in each lane; fans.h then groups and sums them.
#include "geometry/tangents.h"

#include "geometry/fans.h"
#include "geometry/vec3x4.h"

// One corner of each of four triangles.
typedef struct four_corners {
    vec3x4 position, normal;
    float4 u, v;
} four_corners;

ALWAYS_INLINE four_corners gather_corners(const surface *mesh, const uint32_t *indices) {
    uint32_t a = indices[0], b = indices[3], c = indices[6], d = indices[9];
    const ingot_vec3 *p = mesh->positions, *n = mesh->normals;
    const ingot_vec2 *t = mesh->uvs;
    return (four_corners){vec3x4_of(p[a], p[b], p[c], p[d]), vec3x4_of(n[a], n[b], n[c], n[d]),
                          float4_of(t[a].x, t[b].x, t[c].x, t[d].x), float4_of(t[a].y, t[b].y, t[c].y, t[d].y)};
}

ALWAYS_INLINE void store_share(ingot_vec3 *shares, vec3x4 u_direction, const four_corners *at, const four_corners *next,
                               const four_corners *previous) {
    vec3x4 outgoing = vec3x4_across(vec3x4_subtract(next->position, at->position), at->normal);
    vec3x4 incoming = vec3x4_across(vec3x4_subtract(previous->position, at->position), at->normal);
    vec3x4 share = vec3x4_scale(vec3x4_across(u_direction, at->normal), float4_angle(vec3x4_dot(incoming, outgoing)));
    for (size_t lane = 0; lane < 4; lane++) {
        shares[3 * lane] =
            (ingot_vec3){float4_lane(share.x, lane), float4_lane(share.y, lane), float4_lane(share.z, lane)};
    }
}

static void share_four_triangles(ingot_vec3 *shares, uint8_t *kinds, const surface *mesh, const uint32_t *indices) {
    four_corners a = gather_corners(mesh, indices), b = gather_corners(mesh, indices + 1);
    four_corners c = gather_corners(mesh, indices + 2);
    vec3x4 ab = vec3x4_subtract(b.position, a.position), ac = vec3x4_subtract(c.position, a.position);
    float4 ab_u = float4_subtract(b.u, a.u), ab_v = float4_subtract(b.v, a.v);
    float4 ac_u = float4_subtract(c.u, a.u), ac_v = float4_subtract(c.v, a.v);

    // The derivatives of position by U and by V, each times the signed area in the texture.
    float4 area = float4_subtract(float4_multiply(ab_u, ac_v), float4_multiply(ab_v, ac_u));
    vec3x4 by_u = vec3x4_subtract(vec3x4_scale(ab, ac_v), vec3x4_scale(ac, ab_v));
    vec3x4 by_v = vec3x4_subtract(vec3x4_scale(ac, ab_u), vec3x4_scale(ab, ac_u));

    // V runs downwards, so a texture that is not mirrored has a negative area.
    mask4 mirrored = float4_less(float4_all(0), area), has_area = float4_less(float4_all(FLT_MIN), float4_abs(area));
    mask4 collapsed = int4_or(vec3x4_equal(a.position, b.position), vec3x4_equal(a.position, c.position));
    collapsed = int4_or(collapsed, vec3x4_equal(b.position, c.position));
    mask4 mapped = int4_and(vec3x4_has_direction(by_u), vec3x4_has_direction(by_v));
    mapped = int4_and_not(int4_and(mapped, has_area), collapsed);
    int4 kind = int4_select(mirrored, int4_all(TRIANGLE_MIRRORED), int4_all(TRIANGLE_PLAIN));
    kind = int4_select(collapsed, int4_all(TRIANGLE_COLLAPSED), int4_select(mapped, kind, int4_all(TRIANGLE_UNMAPPED)));
    for (size_t lane = 0; lane < 4; lane++) kinds[lane] = (uint8_t)int4_lane(kind, lane);

    vec3x4 u_direction = vec3x4_keep(vec3x4_normalize(by_u), mapped);
    u_direction = vec3x4_scale(u_direction, float4_select(mirrored, float4_all(1), float4_all(-1)));
    store_share(shares, u_direction, &a, &b, &c);
    store_share(shares + 1, u_direction, &b, &c, &a);
    store_share(shares + 2, u_direction, &c, &a, &b);
}

void ingot__tangent_shares(ingot_vec3 *shares, uint8_t *kinds, const surface *mesh) {
    size_t corner = 0;
    for (; mesh->corner_count - corner >= 12; corner += 12) {
        share_four_triangles(shares + corner, kinds + corner / 3, mesh, mesh->indices + corner);
    }
    size_t rest = mesh->corner_count - corner;
    if (rest == 0) return;
    uint32_t last_indices[12] = {0};
    ingot_vec3 last_shares[12];
    uint8_t last_kinds[4];
    memcpy(last_indices, mesh->indices + corner, rest * sizeof *last_indices);
    share_four_triangles(last_shares, last_kinds, mesh, last_indices);
    memcpy(shares + corner, last_shares, rest * sizeof *shares);
    memcpy(kinds + corner / 3, last_kinds, rest / 3);
}

ingot_vec3 ingot__across_normal(ingot_vec3 wanted, ingot_vec3 normal) {
    const ingot_vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0};
    ingot_vec3 across = vec3_reject(vec3_normalize(wanted, x_axis), normal);
    // So close to the normal, what is left is mostly rounding error.
    if (vec3_dot(across, across) < 1e-4F) across = vec3_reject(fabsf(normal.x) < 0.7F ? x_axis : y_axis, normal);
    return vec3_normalize(across, x_axis);
}

bool ingot__generate_tangents(job *work, shaded_surface *shaded, const surface *mesh) {
    assert(mesh->normals && mesh->uvs);
    const weld_stream streams[] = {{mesh->positions, 3}, {mesh->normals, 3}, {mesh->uvs, 2}};
    fans around;
    if (!ingot__fans_link(work, &around, mesh, ingot__tangent_shares, streams, COUNT_OF(streams))) return false;
    ingot__fans_sum(&around);
    if (!ingot__fans_split(work, shaded, &around, true)) return false;

    // Where the shares were none or cancelled out, the sum is zero or noise.
    ingot_vec4 *tangents = shaded->vectors;
    for (uint32_t vertex = 0; vertex < shaded->vertex_count; vertex++) {
        ingot_vec3 normal = mesh->normals[shaded->sources ? shaded->sources[vertex] : vertex];
        ingot_vec3 t = {tangents[vertex].x, tangents[vertex].y, tangents[vertex].z};
        if (LIKELY(vec3_dot(t, t) > 0.5F && fabsf(vec3_dot(t, normal)) < 1e-3F)) continue;
        t = ingot__across_normal(t, normal);
        tangents[vertex] = (ingot_vec4){t.x, t.y, t.z, tangents[vertex].w};
    }
    return true;
}
