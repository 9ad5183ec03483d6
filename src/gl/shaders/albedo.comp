// How much light each lobe returns in all, by n.v along X and roughness along Y, from edge texel to edge texel.
// The specular lobe returns f0 * r + f90 * g, and sheen returns b.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) writeonly uniform image2D table;

void main() {
    const uint sample_count = 512u;
    vec2 place = vec2(gl_GlobalInvocationID.xy) / vec2(imageSize(table) - 1);
    float roughness = max(place.y, LEAST_ROUGHNESS);
    vec2 alpha = vec2(roughness * roughness);
    vec3 v = on_sphere(0.0, max(place.x, 1e-3));
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < sample_count; i++) {
        vec2 random = vec2(fract(float(i) * 0.61803399), (float(i) + 0.5) / float(sample_count));
        vec3 facet = sample_facet(v, alpha, random);
        float fresnel = schlick(dot(v, facet));
        sum.rg += vec2(1.0 - fresnel, fresnel) * facet_weight(v, reflect(-v, facet), alpha);
        vec3 l = on_sphere(random.x, random.y);
        sum.b += 2.0 * PI * l.z * sheen_brdf(v.z, l.z, normalize(v + l).z, roughness);
    }
    imageStore(table, ivec2(gl_GlobalInvocationID.xy), vec4(min(sum / float(sample_count), 1.0), 1.0));
}
