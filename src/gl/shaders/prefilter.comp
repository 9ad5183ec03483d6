// Fills one level of a cube map with the built-in environment, as a surface of one roughness reflects it.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform imageCube level;
layout(location = 0) uniform float roughness;  // Negative for a diffuse surface.
layout(location = 1) uniform uint sample_count;

// A rectangle with soft edges; `size` is the tangents of its half angles.
float softbox(vec3 direction, vec3 towards, vec2 size) {
    vec3 local = direction * basis_around(normalize(towards));
    vec2 inside = 1.0 - smoothstep(size - 0.05, size + 0.05, abs(local.xy) / max(local.z, 1e-3));
    return local.z > 0.0 ? inside.x * inside.y : 0.0;
}

// Large, dim lights, so that the tracer finds them without aiming. A white wall that faces +Z comes out near 1.
vec3 studio(vec3 direction) {
    float room = 0.2 + 0.2 * smoothstep(-0.3, 0.1, direction.y) + 0.15 * max(direction.y, 0.0);
    float key = 4.2 * softbox(direction, KEY_DIRECTION, vec2(0.42, 0.36));
    float fill = 1.7 * softbox(direction, vec3(1.0, 0.2, 0.45), vec2(0.3, 0.5));
    float rim = 3.0 * softbox(direction, vec3(0.15, 0.7, -0.8), vec2(0.6, 0.2));
    float kicker = 1.6 * softbox(direction, vec3(-1.0, 0.15, -0.45), vec2(0.18, 0.5));
    return vec3(room + key + fill + rim + kicker);
}

vec3 texel_direction(ivec3 texel) {
    vec2 p = (vec2(texel.xy) + 0.5) / vec2(imageSize(level)) * 2.0 - 1.0;
    vec3 faces[6] = vec3[](vec3(1.0, -p.y, -p.x), vec3(-1.0, -p.y, p.x), vec3(p.x, 1.0, p.y), vec3(p.x, -1.0, -p.y),
                           vec3(p.x, -p.y, 1.0), vec3(-p.x, -p.y, -1.0));
    return normalize(faces[texel.z]);
}

void main() {
    const vec3 up = vec3(0.0, 0.0, 1.0);
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    mat3 basis = basis_around(texel_direction(texel));
    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < sample_count; i++) {
        vec2 random = vec2(fract(float(i) * 0.61803399), (float(i) + 0.5) / float(sample_count));
        vec3 l = sample_cosine(random);
        if (roughness >= 0.0) l = reflect(-up, sample_facet(up, roughness * roughness, random));
        sum += vec4(studio(basis * l), 1.0) * (roughness < 0.0 ? 1.0 : max(l.z, 0.0));
    }
    imageStore(level, texel, sum / sum.a);
}
