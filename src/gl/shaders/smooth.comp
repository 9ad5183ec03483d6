// Averages occlude.comp's estimates over a block of 4 x 4 pixels, leaving out those of other surfaces.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D estimates;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID), size = imageSize(visibility_image);
    if (any(greaterThanEqual(pixel, size))) return;
    vec4 own = texelFetch(estimates, pixel, 0);
    vec3 sum = vec3(own.xy, 1.0) * 1e-3;
    for (int i = 0; i < 16 && own.z < NO_SURFACE; i++) {
        ivec2 offset = ivec2(i & 3, i >> 2) - 2;
        vec4 other = texelFetch(estimates, clamp(pixel + offset, ivec2(0), size - 1), 0);
        if (abs(other.z - own.z) <= depth_tolerance(own, length(vec2(offset)))) sum += vec3(other.xy, 1.0);
    }
    imageStore(visibility_image, pixel, vec4(sum.xy / sum.z, own.zw));
}
