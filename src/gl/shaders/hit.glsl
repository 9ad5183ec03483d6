// From a hit to the surface there.

// traced_material in traced_scene.c.
struct material {
    factors given;
    uint alpha_mode, double_sided, features, first_texture, texture_count;
};

layout(std430, binding = 4) readonly buffer material_block {
    material materials[];
};
layout(std430, binding = 5) readonly buffer texture_block {
    flat_texture textures[];
};
layout(std430, binding = 6) readonly buffer tile_block {
    tile tiles[];
};
layout(binding = 7) uniform samplerBuffer vertices;  // Normal, tangent, colour and two UV sets.

const uint ALPHA_MASK = 1u, ALPHA_BLEND = 2u, FEATURE_UNLIT = 0x800u;

struct contact {
    vec3 position;
    vec3 face_normal;  // Like the surface's normals, on the side that the ray came from.
    vec3 area_vector;  // A normal as long as the triangle is large.
    float clearance;   // How far to step off the triangle so as not to meet it again.
    float coverage;    // The share of rays that do not pass through.
    bool is_back, is_double_sided, is_volume, is_unlit;
    surface s;
};

// The two normals are in tangent space.
void apply_textures(inout material m, vec4 uvs, out vec3 normal, out vec3 coat_normal) {
    normal = coat_normal = vec3(0.0, 0.0, 1.0);
    for (uint i = m.first_texture; i < m.first_texture + m.texture_count; i++) {
        flat_texture map = textures[i];
        tile place = tiles[map.image];
        if (place.size.x == 0u) continue;
        vec4 texel = sample_texture(map, place, uvs);
        apply_texel(m.given, map.role, texel);
        if (map.role == ROLE_NORMAL) normal = texel.rgb * 2.0 - 1.0;
        if (map.role == ROLE_CLEARCOAT_NORMAL) coat_normal = texel.rgb * 2.0 - 1.0;
    }
    normal.xy *= m.given.normal_scale;
    coat_normal.xy *= m.given.coat_normal_scale;
}

vec4 interpolate(ivec3 corners, vec3 weights, int field) {
    return mat3x4(texelFetch(vertices, 4 * corners.x + field), texelFetch(vertices, 4 * corners.y + field),
                  texelFetch(vertices, 4 * corners.z + field)) * weights;
}

// Bends a shading normal that looks away from the viewer until it just faces them.
vec3 facing(vec3 normal, vec3 v) {
    return unit(normal + v * max(0.02 - dot(normal, v), 0.0));
}

contact contact_at(hit h, vec3 direction) {
    instance placed = instances[h.instance];
    ivec3 corners = corners_of(h.triangle);
    vec3 weights = vec3(1.0 - h.weights.x - h.weights.y, h.weights);
    mat3 p = corner_positions(corners);
    mat3 linear = mat3(placed.world), normal_matrix = transpose(mat3(placed.inverse_world));

    contact c;
    c.position = linear * (p * weights) + placed.world[3].xyz;
    c.face_normal = unit(normal_matrix * cross(unit(p[1] - p[0]), unit(p[2] - p[0])));
    c.area_vector = 0.5 * cross(linear * (p[1] - p[0]), linear * (p[2] - p[0]));
    vec3 magnitude = abs(p[0]) + abs(p[1]) + abs(p[2]);
    c.clearance = 1e-6 * max_component(mat3(abs(linear[0]), abs(linear[1]), abs(linear[2])) * magnitude +
                                       abs(placed.world[3].xyz));
    c.is_back = dot(c.face_normal, direction) > 0.0;
    float side = c.is_back ? -1.0 : 1.0;
    c.face_normal *= side;

    material m = materials[placed.material];
    c.is_double_sided = m.double_sided != 0u;
    c.is_volume = m.given.thickness > 0.0;
    c.is_unlit = (m.features & FEATURE_UNLIT) != 0u;
    m.given.base_color *= interpolate(corners, weights, 2);
    vec3 bump, coat_bump;
    apply_textures(m, interpolate(corners, weights, 3), bump, coat_bump);
    float alpha = clamp(m.given.base_color.a, 0.0, 1.0);
    bool is_cut_out = m.alpha_mode == ALPHA_MASK && alpha < m.given.alpha_cutoff;
    c.coverage = m.alpha_mode == ALPHA_BLEND ? alpha : float(!is_cut_out);

    vec3 normal = unit(normal_matrix * interpolate(corners, weights, 0).xyz);
    vec4 tangent = interpolate(corners, weights, 1);
    if (tangent.w == 0.0) bump = coat_bump = vec3(0.0, 0.0, 1.0);
    vec3 t = unit(linear * tangent.xyz);
    float handedness = (placed.flags & IS_MIRRORED) != 0u ? -tangent.w : tangent.w;
    mat3 tangent_space = side * mat3(t, cross(normal, t) * handedness, normal);
    c.s = surface_of(m.given, facing(unit(tangent_space * bump), -direction),
                     facing(unit(tangent_space * coat_bump), -direction),
                     tangent_space * vec3(m.given.anisotropy_direction, 0.0), -direction);
    return c;
}

// Where a ray that leaves in this direction starts.
vec3 departure(contact c, vec3 direction) {
    return c.position + c.face_normal * (dot(c.face_normal, direction) > 0.0 ? c.clearance : -c.clearance);
}
