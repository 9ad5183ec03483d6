// Four 3D vectors at once, a lane for each, and the angles between them. Each lane gets exactly the result that plain
// floats would.
#ifndef INGOT_GEOMETRY_VEC3X4_H
#define INGOT_GEOMETRY_VEC3X4_H

#include "base/vector.h"

typedef struct vec3x4 {
    float4 x, y, z;
} vec3x4;

// The angle with this cosine, by Abramowitz and Stegun 4.4.46. It is never quite 0, so that a sliver which is alone at
// a vertex still gives it a direction.
ALWAYS_INLINE float4 float4_angle(float4 cosine) {
    static const float coefficients[] = {-0.0012624911F, 0.0066700901F, -0.0170881256F, 0.0308918810F,
                                         -0.0501743046F, 0.0889789874F, -0.2145988016F, 1.5707963050F};
    float4 one = float4_all(1), x = float4_min(float4_abs(cosine), one), series = float4_all(coefficients[0]);
    UNROLLED for (size_t i = 1; i < 8; i++) series = float4_add_product(float4_all(coefficients[i]), series, x);
    float4 acute = float4_add_product(float4_all(1e-9F), float4_sqrt(float4_subtract(one, x)), series);
    return float4_select(float4_less(cosine, float4_all(0)), float4_subtract(float4_all((float)PI), acute), acute);
}

ALWAYS_INLINE vec3x4 vec3x4_of(ingot_vec3 a, ingot_vec3 b, ingot_vec3 c, ingot_vec3 d) {
    return (vec3x4){float4_of(a.x, b.x, c.x, d.x), float4_of(a.y, b.y, c.y, d.y), float4_of(a.z, b.z, c.z, d.z)};
}

ALWAYS_INLINE vec3x4 vec3x4_subtract(vec3x4 a, vec3x4 b) {
    return (vec3x4){float4_subtract(a.x, b.x), float4_subtract(a.y, b.y), float4_subtract(a.z, b.z)};
}

ALWAYS_INLINE vec3x4 vec3x4_scale(vec3x4 v, float4 factor) {
    return (vec3x4){float4_multiply(v.x, factor), float4_multiply(v.y, factor), float4_multiply(v.z, factor)};
}

ALWAYS_INLINE float4 vec3x4_dot(vec3x4 a, vec3x4 b) {
    return float4_add_product(float4_add_product(float4_multiply(a.x, b.x), a.y, b.y), a.z, b.z);
}

ALWAYS_INLINE mask4 vec3x4_equal(vec3x4 a, vec3x4 b) {
    return int4_and(int4_and(float4_equal(a.x, b.x), float4_equal(a.y, b.y)), float4_equal(a.z, b.z));
}

// Zero in the lanes that are not chosen.
ALWAYS_INLINE vec3x4 vec3x4_keep(vec3x4 v, mask4 chosen) {
    float4 zero = float4_all(0);
    return (vec3x4){float4_select(chosen, v.x, zero), float4_select(chosen, v.y, zero),
                    float4_select(chosen, v.z, zero)};
}

// The lanes whose squared length is neither zero nor too large for a float.
ALWAYS_INLINE mask4 vec3x4_has_direction(vec3x4 v) {
    float4 squared = vec3x4_dot(v, v);
    return int4_and(float4_less(float4_all(0), squared), float4_less(squared, float4_all(INFINITY)));
}

// Zero where there is no direction.
ALWAYS_INLINE vec3x4 vec3x4_normalize(vec3x4 v) {
    float4 factor = float4_divide(float4_all(1), float4_sqrt(vec3x4_dot(v, v)));
    return vec3x4_keep(vec3x4_scale(v, factor), vec3x4_has_direction(v));
}

// The direction of `v` within the plane that is perpendicular to a unit normal.
ALWAYS_INLINE vec3x4 vec3x4_across(vec3x4 v, vec3x4 normal) {
    return vec3x4_normalize(vec3x4_subtract(v, vec3x4_scale(normal, vec3x4_dot(normal, v))));
}

#endif
