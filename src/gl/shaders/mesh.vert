// Morphs, skins and places a vertex. Deltas and influences are read from the model's own arrays, so that nothing
// limits how many there are.

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in vec4 in_color;
layout(location = 4) in mat4 in_world;  // One for each instance.
layout(location = 8) in vec2 in_uvs[UV_COUNT];

out vertex_data {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 color;
    vec2 uvs[UV_COUNT];
#ifdef VOLUME
    float scale;  // From the mesh's lengths to the world's.
#endif
} vertex;

#if defined(MORPHED) || defined(SKINNED)
const uint NONE = 0xffffffffu;

// Something that moves vertices: deformer in deform.c.
struct deformer {
    uint indices;  // In `words`: the vertices of sparse deltas, or an influence set's joints.
    uint values;   // In `words`: deltas or weights.
    uint count;
    uint location;  // Of the attribute that deltas move.
    float weight;
};

layout(std430, binding = 1) readonly buffer word_block {
    uint words[];
};
layout(std430, binding = 2) readonly buffer deformer_block {
    deformer deformers[];
};
layout(std430, binding = 3) readonly buffer palette_block {
    mat4 palette[];
};
layout(std140, binding = 2) uniform deformation_block {
    uint first_influence_set, end, joint_map;  // Deltas come before the influence sets.
} deformation;

// This vertex's place among a target's entries, or NONE.
uint find_entry(deformer deltas) {
    uint id = uint(gl_VertexID), low = 0u;
    if (deltas.indices == NONE) return id;
    for (uint size = deltas.count; size > 1u; size -= size / 2u) {
        if (words[deltas.indices + low + size / 2u] <= id) low += size / 2u;
    }
    return words[deltas.indices + low] == id ? low : NONE;
}

void morph() {
    for (uint i = 0u; i < deformation.first_influence_set; i++) {
        deformer deltas = deformers[i];
        uint entry = find_entry(deltas);
        if (entry == NONE) continue;
        uint size = deltas.location < 3u ? 3u : deltas.location == 3u ? 4u : 2u;
        uint at = deltas.values + entry * size;
        uvec4 bits = uvec4(words[at], words[at + 1u], size > 2u ? words[at + 2u] : 0u, size > 3u ? words[at + 3u] : 0u);
        vec4 delta = uintBitsToFloat(bits) * deltas.weight;
        if (deltas.location == 0u) vertex.position += delta.xyz;
        if (deltas.location == 1u) vertex.normal += delta.xyz;
        if (deltas.location == 2u) vertex.tangent += delta;
        if (deltas.location == 3u) vertex.color += delta;
        for (uint set = 0u; set < uint(UV_COUNT); set++) {
            if (deltas.location == 8u + set) vertex.uvs[set] += delta.xy;
        }
    }
}

mat4 skin_matrix() {
    mat4 sum = mat4(0.0);
    for (uint i = deformation.first_influence_set; i < deformation.end; i++) {
        uint joints = deformers[i].indices + 2u * uint(gl_VertexID);
        uint weights = deformers[i].values + 4u * uint(gl_VertexID);
        for (uint k = 0u; k < 4u; k++) {
            uint joint = (words[joints + k / 2u] >> (16u * (k % 2u))) & 0xffffu;
            if (deformation.joint_map != NONE) joint = words[deformation.joint_map + joint];
            sum += palette[joint] * uintBitsToFloat(words[weights + k]);
        }
    }
    return sum;
}
#endif

void place(mat4 world) {
    vertex.position = (world * vec4(vertex.position, 1.0)).xyz;
    // The cofactors transform normals as the inverse transpose does, and exist at any scale.
    mat3 m = mat3(world) / max(max_component(abs(world[0].xyz) + abs(world[1].xyz) + abs(world[2].xyz)), 1e-30);
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    float handedness = dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vertex.normal = unit(cofactors * vertex.normal * handedness);
    vertex.tangent = vec4(unit(m * vertex.tangent.xyz), vertex.tangent.w * handedness);
#ifdef VOLUME
    vertex.scale = (length(world[0].xyz) + length(world[1].xyz) + length(world[2].xyz)) / 3.0;
#endif
}

void main() {
    vertex.position = in_position;
    vertex.normal = in_normal;
    vertex.tangent = in_tangent;
    vertex.color = in_color;
    for (int set = 0; set < UV_COUNT; set++) vertex.uvs[set] = in_uvs[set];
#ifdef MORPHED
    morph();
    vertex.color = clamp(vertex.color, 0.0, 1.0);
#endif
#ifdef SKINNED
    place(skin_matrix());
#else
    place(in_world);
#endif
    gl_Position = frame.projection * (frame.view * vec4(vertex.position, 1.0));
}
