// Four vectors at once. Each lane gets exactly the result that plain floats would, on every processor.
#ifndef INGOT_GEOMETRY_LANES_H
#define INGOT_GEOMETRY_LANES_H

#include "base/vector.h"

// What comparing two float4 gives: all bits of a lane, or none.
typedef int32_t mask4 __attribute__((vector_size(16)));

typedef struct vec3x4 {
    float4 x, y, z;
} vec3x4;

ALWAYS_INLINE float4 float4_all(float value) {
    return (float4){value, value, value, value};
}

ALWAYS_INLINE float4 float4_select(mask4 condition, float4 if_true, float4 if_false) {
    return (float4)((condition & (mask4)if_true) | (~condition & (mask4)if_false));
}

ALWAYS_INLINE float4 float4_abs(float4 v) {
    return (float4)((mask4)v & INT32_MAX);
}

ALWAYS_INLINE float4 float4_sqrt(float4 v) {
#ifdef HAVE_X86_KERNELS
    return __builtin_ia32_sqrtps(v);
#else
    return (float4){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
#endif
}

// The angle with this cosine, by Abramowitz and Stegun 4.4.46. It is never quite 0, so that a sliver which is alone at
// a vertex still gives it a direction.
ALWAYS_INLINE float4 float4_angle(float4 cosine) {
    float4 x = float4_abs(cosine);
    x = float4_select(x < 1.0F, x, float4_all(1));
    float4 series = x * -0.0012624911F + 0.0066700901F;
    series = series * x - 0.0170881256F;
    series = series * x + 0.0308918810F;
    series = series * x - 0.0501743046F;
    series = series * x + 0.0889789874F;
    series = series * x - 0.2145988016F;
    series = series * x + 1.5707963050F;
    float4 acute = float4_sqrt(1.0F - x) * series + 1e-9F;
    return float4_select(cosine < 0.0F, (float)PI - acute, acute);
}

ALWAYS_INLINE vec3x4 vec3x4_of(ingot_vec3 a, ingot_vec3 b, ingot_vec3 c, ingot_vec3 d) {
    return (vec3x4){{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
}

ALWAYS_INLINE vec3x4 vec3x4_subtract(vec3x4 a, vec3x4 b) {
    return (vec3x4){a.x - b.x, a.y - b.y, a.z - b.z};
}

ALWAYS_INLINE vec3x4 vec3x4_scale(vec3x4 v, float4 factor) {
    return (vec3x4){v.x * factor, v.y * factor, v.z * factor};
}

ALWAYS_INLINE float4 vec3x4_dot(vec3x4 a, vec3x4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ALWAYS_INLINE mask4 vec3x4_equal(vec3x4 a, vec3x4 b) {
    return (a.x == b.x) & (a.y == b.y) & (a.z == b.z);
}

// Zero in the other lanes.
ALWAYS_INLINE vec3x4 vec3x4_keep(vec3x4 v, mask4 lanes) {
    return (vec3x4){(float4)((mask4)v.x & lanes), (float4)((mask4)v.y & lanes), (float4)((mask4)v.z & lanes)};
}

ALWAYS_INLINE mask4 vec3x4_has_direction(vec3x4 v) {
    float4 squared = vec3x4_dot(v, v);
    return (squared > 0.0F) & (squared <= FLT_MAX);
}

// Zero where there is no direction.
ALWAYS_INLINE vec3x4 vec3x4_normalize(vec3x4 v) {
    return vec3x4_keep(vec3x4_scale(v, 1.0F / float4_sqrt(vec3x4_dot(v, v))), vec3x4_has_direction(v));
}

// The direction of `v` within the plane across a unit normal.
ALWAYS_INLINE vec3x4 vec3x4_across(vec3x4 v, vec3x4 normal) {
    return vec3x4_normalize(vec3x4_subtract(v, vec3x4_scale(normal, vec3x4_dot(normal, v))));
}

#endif
