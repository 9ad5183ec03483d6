// Finds the nearest triangle in the two-level hierarchy that bvh.h describes.

const uint LEAF = 0x80000000u;
const float FAR = 1e30;
const uint IS_MIRRORED = 1u, HAS_HOLES = 2u, IS_GLASS = 4u, HAS_UNEVEN_EMISSION = 8u;

// traced_instance in traced_scene.h.
struct instance {
    mat4 world, inverse_world;
    uint root, shape, material, flags;
    uint first_triangle, triangle_count, emitter_table;
};

layout(std430, binding = 3) readonly buffer instance_block {
    instance instances[];
};
layout(binding = 4) uniform usamplerBuffer nodes;      // Four texels each.
layout(binding = 5) uniform usamplerBuffer triangles;  // Three vertex indices, and 1 for the last of a leaf.
layout(binding = 6) uniform samplerBuffer positions;
layout(location = 1) uniform uint scene_root;

ivec3 corners_of(uint triangle) {
    return ivec3(texelFetch(triangles, int(triangle)).xyz);
}

mat3 corner_positions(ivec3 corners) {
    return mat3(texelFetch(positions, corners.x).xyz, texelFetch(positions, corners.y).xyz,
                texelFetch(positions, corners.z).xyz);
}

// Where a ray enters a box, or FAR.
float box_entry(uvec4 low, uvec4 high, vec3 origin, vec3 inverse_direction, float limit) {
    vec3 a = (uintBitsToFloat(low.xyz) - origin) * inverse_direction;
    vec3 b = (uintBitsToFloat(high.xyz) - origin) * inverse_direction;
    float entry = max(max_component(min(a, b)), 0.0), exit = min(-max_component(-max(a, b)), limit);
    return entry <= exit * 1.000001 ? entry : FAR;
}

vec3 safe_inverse(vec3 direction) {
    return 1.0 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
}

// Moller and Trumbore, with edges a hair wide so that no ray slips between neighbours.
void intersect_leaf(inout hit nearest, uint triangle, uint instance_index, vec3 origin, vec3 direction) {
    uvec4 corners;
    do {
        corners = texelFetch(triangles, int(triangle));
        vec3 a = texelFetch(positions, int(corners.x)).xyz;
        vec3 ab = texelFetch(positions, int(corners.y)).xyz - a, ac = texelFetch(positions, int(corners.z)).xyz - a;
        vec3 p = cross(direction, ac), q = cross(origin - a, ab);
        float volume = dot(ab, p);
        vec3 found = vec3(dot(origin - a, p), dot(direction, q), dot(ac, q)) / volume;
        bool inside = found.x >= -1e-6 && found.y >= -1e-6 && found.x + found.y <= 1.000001;
        if (volume != 0.0 && inside && found.z > 0.0 && found.z < nearest.t) {
            nearest = hit(found.xy, found.z, instance_index, triangle);
        }
        triangle++;
    } while (corners.w == 0u);
}

// With `takes_any`, the first triangle that it comes upon will do.
hit trace(vec3 world_origin, vec3 world_direction, float limit, bool takes_any) {
    hit nearest = hit(vec2(0.0), limit, NONE, 0u);
    uint stack[64];
    // `base` is the stack's height when the current instance was entered; an exhausted level gives NONE.
    uint height = 0u, base = 0u, current_instance = NONE, next = scene_root;
    vec3 origin = world_origin, direction = world_direction;
    while (next != NONE && !(takes_any && nearest.instance != NONE)) {
        vec3 inverse_direction = safe_inverse(direction);
        while (next < LEAF) {
            int at = 4 * int(next);
            uvec4 first = texelFetch(nodes, at), second = texelFetch(nodes, at + 2);
            float t_first = box_entry(first, texelFetch(nodes, at + 1), origin, inverse_direction, nearest.t);
            float t_second = box_entry(second, texelFetch(nodes, at + 3), origin, inverse_direction, nearest.t);
            next = t_first <= t_second ? first.w : second.w;
            if (max(t_first, t_second) < FAR) stack[height++] = t_first <= t_second ? second.w : first.w;
            if (min(t_first, t_second) == FAR) next = height > base ? stack[--height] : NONE;
        }
        if (next != NONE && current_instance == NONE) {
            current_instance = next - LEAF;
            mat4 inverse_world = instances[current_instance].inverse_world;
            origin = (inverse_world * vec4(world_origin, 1.0)).xyz;
            direction = mat3(inverse_world) * world_direction;
            base = height;
            next = instances[current_instance].root;
            continue;
        }
        if (next != NONE) intersect_leaf(nearest, next - LEAF, current_instance, origin, direction);
        if (height == base) {
            current_instance = NONE;
            origin = world_origin;
            direction = world_direction;
            base = 0u;
        }
        next = height > 0u ? stack[--height] : NONE;
    }
    return nearest;
}
