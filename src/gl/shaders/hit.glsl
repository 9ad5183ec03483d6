// From a hit to the surface there. The structs are those of ingot/flat.h.

struct flat_material {
    vec4 base_color;
    vec3 emissive;
    float alpha_cutoff;
    vec3 attenuation_color;
    float attenuation_distance;
    vec3 specular_color;
    float specular;
    float metallic, roughness, normal_scale, occlusion_strength;
    float ior, transmission, thickness, clearcoat;
    float clearcoat_roughness;
    uint alpha_mode, double_sided, features;
    uint named_textures[6];
    uint first_texture, texture_count;
    vec3 sheen_color;
    float sheen_roughness;
    uint reserved[8];
};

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

layout(std430, binding = 4) readonly buffer material_block {
    flat_material materials[];
};
layout(std430, binding = 5) readonly buffer texture_block {
    flat_texture textures[];
};
layout(std430, binding = 6) readonly buffer tile_block {
    tile tiles[];
};
layout(binding = 3) uniform samplerBuffer vertices;  // Normal, tangent, colour and two UV sets.
layout(binding = 4) uniform sampler2DArray linear_atlas;
layout(binding = 5) uniform sampler2DArray srgb_atlas;

const uint ALPHA_MASK = 1u, ALPHA_BLEND = 2u, FEATURE_UNLIT = 0x800u, FLAG_MIRRORED = 1u;
const uint NEAREST = 9728u, REPEAT = 10497u, MIRRORED_REPEAT = 33648u;
const uint ROLE_BASE_COLOR = 0u, ROLE_METALLIC_ROUGHNESS = 1u, ROLE_NORMAL = 2u, ROLE_EMISSIVE = 4u,
           ROLE_CLEARCOAT = 6u, ROLE_CLEARCOAT_ROUGHNESS = 7u, ROLE_SHEEN_COLOR = 13u, ROLE_SHEEN_ROUGHNESS = 14u,
           ROLE_SPECULAR = 15u, ROLE_SPECULAR_COLOR = 16u, ROLE_TRANSMISSION = 17u;

struct contact {
    vec3 position;
    vec3 face_normal;  // Like the surface's normals, on the side that the ray came from.
    float clearance;   // How far to step off the triangle so as not to meet it again.
    bool is_back;
    flat_material material;
    surface s;
};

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

// Returns the normal in tangent space.
vec3 apply_textures(inout flat_material m, vec4 uvs) {
    vec3 normal = vec3(0.0, 0.0, 1.0);
    for (uint i = m.first_texture; i < m.first_texture + m.texture_count; i++) {
        flat_texture map = textures[i];
        tile place = tiles[map.image];
        if (place.size.x == 0u) continue;
        vec4 texel = sample_texture(map, place, uvs);
        if (map.role == ROLE_BASE_COLOR) m.base_color *= texel;
        if (map.role == ROLE_METALLIC_ROUGHNESS) m.roughness *= texel.g;
        if (map.role == ROLE_METALLIC_ROUGHNESS) m.metallic *= texel.b;
        if (map.role == ROLE_NORMAL) normal = (texel.rgb * 2.0 - 1.0) * vec3(m.normal_scale, m.normal_scale, 1.0);
        if (map.role == ROLE_EMISSIVE) m.emissive *= texel.rgb;
        if (map.role == ROLE_CLEARCOAT) m.clearcoat *= texel.r;
        if (map.role == ROLE_CLEARCOAT_ROUGHNESS) m.clearcoat_roughness *= texel.g;
        if (map.role == ROLE_SHEEN_COLOR) m.sheen_color *= texel.rgb;
        if (map.role == ROLE_SHEEN_ROUGHNESS) m.sheen_roughness *= texel.a;
        if (map.role == ROLE_SPECULAR) m.specular *= texel.a;
        if (map.role == ROLE_SPECULAR_COLOR) m.specular_color *= texel.rgb;
        if (map.role == ROLE_TRANSMISSION) m.transmission *= texel.r;
    }
    return normal;
}

vec4 interpolate(ivec3 corners, vec3 weights, int field) {
    return mat3x4(texelFetch(vertices, 4 * corners.x + field), texelFetch(vertices, 4 * corners.y + field),
                  texelFetch(vertices, 4 * corners.z + field)) * weights;
}

// Bends a shading normal that looks away from the viewer until it just faces them.
vec3 facing(vec3 normal, vec3 v) {
    return unit(normal + v * max(0.02 - dot(normal, v), 0.0));
}

surface surface_of(flat_material m, vec3 normal, vec3 coat_normal) {
    float alpha = m.alpha_mode == ALPHA_BLEND ? m.base_color.a
                                              : float(m.alpha_mode != ALPHA_MASK || m.base_color.a >= m.alpha_cutoff);
    return surface(normal, clamp(m.base_color.rgb, 0.0, 1.0), alpha, m.emissive, m.metallic,
                   clamp(m.roughness, LEAST_ROUGHNESS, 1.0), dielectric_f0(m.ior, m.specular_color, m.specular),
                   m.specular, m.transmission, coat_normal, m.clearcoat,
                   clamp(m.clearcoat_roughness, LEAST_ROUGHNESS, 1.0), m.sheen_color, m.sheen_roughness);
}

contact contact_at(hit h, vec3 direction) {
    instance placed = instances[h.instance];
    ivec3 corners = ivec3(texelFetch(triangles, int(h.triangle)).xyz);
    vec3 weights = vec3(1.0 - h.weights.x - h.weights.y, h.weights);
    mat3 p = mat3(texelFetch(positions, corners.x).xyz, texelFetch(positions, corners.y).xyz,
                  texelFetch(positions, corners.z).xyz);
    mat3 linear = mat3(placed.world), normal_matrix = transpose(mat3(placed.inverse_world));

    contact c;
    c.position = linear * (p * weights) + placed.world[3].xyz;
    c.face_normal = unit(normal_matrix * cross(unit(p[1] - p[0]), unit(p[2] - p[0])));
    vec3 magnitude = abs(p[0]) + abs(p[1]) + abs(p[2]);
    c.clearance = 1e-6 * max_component(mat3(abs(linear[0]), abs(linear[1]), abs(linear[2])) * magnitude +
                                       abs(placed.world[3].xyz));
    c.is_back = dot(c.face_normal, direction) > 0.0;
    c.material = materials[placed.material];
    c.material.base_color *= interpolate(corners, weights, 2);
    vec3 bump = apply_textures(c.material, interpolate(corners, weights, 3));

    vec3 normal = unit(normal_matrix * interpolate(corners, weights, 0).xyz), mapped = normal;
    vec4 tangent = interpolate(corners, weights, 1);
    if (tangent.w != 0.0) {
        vec3 t = unit(linear * tangent.xyz);
        float handedness = (placed.flags & FLAG_MIRRORED) != 0u ? -tangent.w : tangent.w;
        mapped = unit(mat3(t, cross(normal, t) * handedness, normal) * bump);
    }
    float side = c.is_back ? -1.0 : 1.0;
    c.face_normal *= side;
    c.s = surface_of(c.material, facing(mapped * side, -direction), facing(normal * side, -direction));
    return c;
}

// Where a ray that leaves in this direction starts.
vec3 departure(contact c, vec3 direction) {
    return c.position + c.face_normal * (dot(c.face_normal, direction) > 0.0 ? c.clearance : -c.clearance);
}
