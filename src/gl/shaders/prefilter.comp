// Fills one level of a cube map with the studio or a panorama, as a surface of one roughness reflects it.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform imageCube level;
layout(location = 0) uniform float roughness;  // Negative for a diffuse surface.
layout(location = 1) uniform uint sample_count;

#ifdef PANORAMA
layout(binding = 3) uniform samplerCube panorama;

// Each sample reads a mip whose texels are as large as its share of the lobe, or a sun would leave a spot for each:
// Krivanek and Colbert, "Real-time Shading with Filtered Importance Sampling".
vec3 radiance(vec3 direction, float solid_angle) {
    float size = float(textureSize(panorama, 0).x), texels = solid_angle * 6.0 * size * size / (4.0 * PI);
    vec4 texel = textureLod(panorama, direction, 0.5 * log2(max(2.0 * texels, 1.0)));
    return texel.rgb / texel.a;
}
#else
// A rectangle with soft edges; `size` is the tangents of its half angles.
float softbox(vec3 direction, vec3 towards, vec2 size) {
    vec3 local = direction * basis_around(normalize(towards));
    vec2 inside = 1.0 - smoothstep(size - 0.05, size + 0.05, abs(local.xy) / max(local.z, 1e-3));
    return local.z > 0.0 ? inside.x * inside.y : 0.0;
}

// The studio has large, dim lights. A white wall that faces +Z comes out near 1.
vec3 radiance(vec3 direction, float solid_angle) {
    float room = 0.2 + 0.2 * smoothstep(-0.3, 0.1, direction.y) + 0.15 * max(direction.y, 0.0);
    float key = 4.2 * softbox(direction, KEY_DIRECTION, vec2(0.42, 0.36));
    float fill = 1.7 * softbox(direction, vec3(1.0, 0.2, 0.45), vec2(0.3, 0.5));
    float rim = 3.0 * softbox(direction, vec3(0.15, 0.7, -0.8), vec2(0.6, 0.2));
    float kicker = 1.6 * softbox(direction, vec3(-1.0, 0.15, -0.45), vec2(0.18, 0.5));
    return vec3(room + key + fill + rim + kicker);
}
#endif

void main() {
    const vec3 up = vec3(0.0, 0.0, 1.0);
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    vec2 place = (vec2(texel.xy) + 0.5) / vec2(imageSize(level)) * 2.0 - 1.0;
    mat3 basis = basis_around(cube_direction(uint(texel.z), place));
    float alpha = roughness * roughness;
    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < sample_count; i++) {
        vec2 random = vec2(fract(float(i) * 0.61803399), (float(i) + 0.5) / float(sample_count));
        vec3 facet = sample_facet(up, vec2(alpha), random);
        vec3 l = roughness < 0.0 ? sample_cosine(random) : reflect(-up, facet);
        float density = roughness < 0.0 ? l.z / PI : 0.25 * ggx_distribution(facet.z, max(alpha, 1e-3));
        float solid_angle = roughness == 0.0 ? 0.0 : 1.0 / (density * float(sample_count));
        sum += vec4(radiance(basis * l, solid_angle), 1.0) * (roughness < 0.0 ? 1.0 : max(l.z, 0.0));
    }
    imageStore(level, texel, sum / sum.a);
}
