// Samples one of a scene's textures from the atlas.
//
// This file comes first in its programs. llvmpipe numbers samplers in order, leaves a buffer texture's slot as the last
// program set it, and compiles a shader again whenever a slot differs. So the buffer textures must come last.

// ingot_flat_texture
struct flat_texture {
    vec3 u_transform;
    uint image;
    vec3 v_transform;
    uint uv_set;
    uvec2 wrap;
    uint mag_filter, min_filter, color_space, role;
};

// atlas_tile in atlas.h. The size is zero for an image that was left out.
struct tile {
    uvec2 corner, size;
    uint layer;
};

layout(binding = 9) uniform sampler2DArray linear_atlas;
layout(binding = 10) uniform sampler2DArray srgb_atlas;

const uint NEAREST = 9728u, REPEAT = 10497u, MIRRORED_REPEAT = 33648u;

// In texels. A tile has a border from its opposite edges, which only repeating coordinates reach.
float wrap_coordinate(float u, uint mode, float size) {
    if (mode == REPEAT) return fract(u) * size;
    if (mode == MIRRORED_REPEAT) u = 1.0 - abs(2.0 * fract(0.5 * u) - 1.0);
    return clamp(u * size, 0.5, size - 0.5);
}

vec4 sample_texture(flat_texture map, tile place, vec4 uvs) {
    vec3 uv = vec3(map.uv_set == 0u ? uvs.xy : uvs.zw, 1.0);
    vec2 texel = vec2(wrap_coordinate(dot(map.u_transform, uv), map.wrap.x, float(place.size.x)),
                      wrap_coordinate(dot(map.v_transform, uv), map.wrap.y, float(place.size.y)));
    if (map.mag_filter == NEAREST) texel = floor(texel) + 0.5;
    vec3 at = vec3((texel + vec2(place.corner)) / vec2(textureSize(linear_atlas, 0).xy), float(place.layer));
    return map.color_space == 0u ? textureLod(linear_atlas, at, 0.0) : textureLod(srgb_atlas, at, 0.0);
}
