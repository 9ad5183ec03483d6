// Estimates from a few samples how much light reaches each pixel. The samples turn from pixel to pixel within a block
// of 4 x 4, which smooth.comp then averages.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D camera_depth;
layout(binding = 1) uniform sampler2D light_depth;

const int AMBIENT_SAMPLES = 10, SHADOW_SAMPLES = 6;
const float AMBIENT_REACH = 0.3;     // In radii.
const float WIDEST_AMBIENT = 0.15;   // In heights of the picture, for a camera that is within the scene.
const float PENUMBRA_SLOPE = 0.15;   // Its radius over the distance to what casts it.
const float WIDEST_PENUMBRA = 0.06;  // In radii.

mat4 from_clip;
ivec2 size;
float phase;  // From 0 to 1.

vec3 position_at(ivec2 pixel) {
    float depth = texelFetch(camera_depth, clamp(pixel, ivec2(0), size - 1), 0).r;
    // Just short of the far plane, which may be at infinity.
    vec4 position = from_clip * vec4(vec3((vec2(pixel) + 0.5) / vec2(size), min(depth, 0.9999999)) * 2.0 - 1.0, 1.0);
    return position.xyz / (position.w * occlusion.radius);
}

// The step to the next pixel, on the side where the surface goes on.
vec3 slope_at(ivec2 pixel, vec3 position, ivec2 next) {
    vec3 after = position_at(pixel + next) - position, before = position - position_at(pixel - next);
    bool has_after = all(lessThan(pixel + next, size)), has_before = all(greaterThanEqual(pixel - next, ivec2(0)));
    return has_after && (!has_before || abs(after.z) < abs(before.z)) ? after : before;
}

// A point in the unit disc. They lie denser near its centre.
vec2 spiral(int index, int count) {
    float angle = 2.39996323 * float(index) + 2.0 * PI * phase;
    return vec2(cos(angle), sin(angle)) * (float(index) + fract(7.0 * phase)) / float(count);
}

// How high the surfaces nearby rise over this one: McGuire et al., "The Alchemy screen-space ambient obscurance
// algorithm". What is out of reach does not count, so that an object leaves no halo on what is far behind it.
float ambient_share(ivec2 pixel, vec3 position, vec3 normal, float pixel_size) {
    float pixels = min(AMBIENT_REACH / pixel_size, WIDEST_AMBIENT * float(size.y)), reach = pixels * pixel_size;
    float hidden = 0.0;
    for (int i = 0; i < AMBIENT_SAMPLES; i++) {
        ivec2 other = pixel + ivec2(round(spiral(i, AMBIENT_SAMPLES) * pixels));
        if (any(lessThan(other, ivec2(0))) || any(greaterThanEqual(other, size))) continue;
        if (texelFetch(camera_depth, other, 0).r == 1.0) continue;
        vec3 towards = position_at(other) - position;
        float span = length(towards);
        float rise = max(dot(towards, normal) / (span + pixel_size) - 0.1, 0.0);
        hidden += rise * (1.0 - smoothstep(reach, 2.0 * reach, span));
    }
    return max(1.0 - 2.2 * hidden / float(AMBIENT_SAMPLES), 0.15);
}

// How far a point lies behind the first surface that the key light meets; 0 if it is lit.
float depth_in_shadow(vec3 position) {
    vec3 seen = (occlusion.to_light * vec4(position * occlusion.radius, 1.0)).xyz * 0.5 + 0.5;
    if (any(lessThan(seen.xy, vec2(0.0))) || any(greaterThanEqual(seen.xy, vec2(1.0)))) return 0.0;
    float first = texelFetch(light_depth, ivec2(seen.xy * vec2(textureSize(light_depth, 0))), 0).r;
    return first < 1.0 ? 2.0 * max(seen.z - first, 0.0) : 0.0;
}

// A shadow grows softer with the distance from what casts it: Fernando, "Percentage-closer soft shadows". The samples
// lie on a shallow cone over the surface, so that it does not shadow itself.
float key_share(vec3 position, vec3 normal) {
    mat3 basis = basis_around(normal);
    float texel = 2.0 / float(textureSize(light_depth, 0).x), depths = 0.0, blockers = 0.0, lit = 0.0;
    position += 1.5 * texel * normal;
    for (int i = 0; i < SHADOW_SAMPLES; i++) {
        vec2 offset = spiral(i, SHADOW_SAMPLES) * WIDEST_PENUMBRA;
        float depth = depth_in_shadow(position + basis * vec3(offset, 0.3 * length(offset)));
        depths += depth;
        blockers += sign(depth);
    }
    float penumbra = clamp(PENUMBRA_SLOPE * depths / max(blockers, 1.0), 2.0 * texel, WIDEST_PENUMBRA);
    for (int i = 0; i < SHADOW_SAMPLES; i++) {
        vec2 offset = spiral(i, SHADOW_SAMPLES) * penumbra;
        lit += 1.0 - sign(depth_in_shadow(position + basis * vec3(offset, 0.3 * length(offset))));
    }
    return lit / float(SHADOW_SAMPLES);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID);
    size = imageSize(visibility_image);
    if (any(greaterThanEqual(pixel, size))) return;
    vec4 result = vec4(1.0, 1.0, NO_SURFACE, 0.0);
    if (texelFetch(camera_depth, pixel, 0).r < 1.0) {
        from_clip = inverse(frame.projection);
        phase = (float((5 * (pixel.x & 3) + 4 * (pixel.y & 3)) % 16) + 0.5) / 16.0;
        vec3 position = position_at(pixel);
        vec3 across = slope_at(pixel, position, ivec2(1, 0)), up = slope_at(pixel, position, ivec2(0, 1));
        vec3 normal = unit(cross(unit(across), unit(up)));
        if (dot(normal, is_orthographic() ? vec3(0.0, 0.0, -1.0) : position) > 0.0) normal = -normal;
        float pixel_size = 2.0 * (is_orthographic() ? 1.0 / occlusion.radius : -position.z) /
                           (abs(frame.projection[1][1]) * float(size.y));
        if (occlusion.has_ambient) result.x = ambient_share(pixel, position, normal, pixel_size);
        if (occlusion.has_shadows) result.y = key_share(position, normal);
        result.z = min(-position.z, NO_SURFACE);
        result.w = min(max(abs(across.z), abs(up.z)), 8.0 * pixel_size);
    }
    imageStore(visibility_image, pixel, result);
}
