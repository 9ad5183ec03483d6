// Shades a fragment. material.c defines ROLE_MAP as the texture unit of each map that the material has.

in vertex_data {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 color;
    vec2 uvs[UV_COUNT];
} vertex;

layout(location = 0) out vec4 fragment;

struct map_transform {
    vec3 u;
    uint set;
    vec3 v;
};

layout(binding = 0) uniform sampler2D maps[13];
layout(std140, binding = 1) uniform material_block {
    vec4 base_color;
    vec3 emission;
    float alpha_cutoff;
    vec3 specular_color;
    float specular;
    vec3 sheen_color;
    float sheen_roughness;
    float metallic, roughness, normal_scale, occlusion_strength;
    float coat, coat_roughness, coat_normal_scale, ior;
    float transmission;
    uint maps_without_z;
    map_transform transforms[13];
} material;

vec2 map_uv(int map) {
    vec3 uv = vec3(vertex.uvs[0], 1.0);
    for (uint set = 1u; set < uint(UV_COUNT); set++) {
        if (material.transforms[map].set == set) uv.xy = vertex.uvs[set];
    }
    return vec2(dot(material.transforms[map].u, uv), dot(material.transforms[map].v, uv));
}

#define SAMPLE(map) texture(maps[map], map_uv(map))

vec3 towards_eye() {
    return unit(is_orthographic() ? frame.camera[2].xyz : frame.camera[3].xyz - vertex.position);
}

// On the front of the triangle.
vec3 vertex_normal() {
#ifdef FACE_NORMALS
    vec3 normal = unit(cross(unit(dFdx(vertex.position)), unit(dFdy(vertex.position))));
    return (dot(normal, towards_eye()) > 0.0) == gl_FrontFacing ? normal : -normal;
#else
    return unit(vertex.normal);
#endif
}

vec3 mapped_normal(vec3 normal, vec3 texel, float scale, int map) {
    vec3 bent = texel * 2.0 - 1.0;
    if ((material.maps_without_z >> map & 1u) != 0u) bent.z = sqrt(max(1.0 - dot(bent.xy, bent.xy), 0.0));
#ifdef TANGENTS
    vec3 tangent = unit(vertex.tangent.xyz);
    vec3 bitangent = cross(normal, tangent) * vertex.tangent.w;
#else
    // The directions in which u grows and v shrinks.
    vec3 dx = dFdx(vertex.position), dy = dFdy(vertex.position);
    vec2 uv = map_uv(map), uv_dx = dFdx(uv), uv_dy = dFdy(uv);
    float orientation = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    vec3 tangent = unit(dx * uv_dy.y - dy * uv_dx.y) * orientation;
    vec3 bitangent = unit(dx * uv_dy.x - dy * uv_dx.x) * orientation;
#endif
    return unit(mat3(tangent, bitangent, normal) * (bent * vec3(scale, scale, 1.0)));
}

void read_layers(inout surface s) {
    s.coat = material.coat;
    s.coat_roughness = material.coat_roughness;
    s.sheen_color = material.sheen_color;
    s.sheen_roughness = material.sheen_roughness;
    vec4 specular = vec4(material.specular_color, material.specular);
#ifdef CLEARCOAT_MAP
    s.coat *= SAMPLE(CLEARCOAT_MAP).r;
#endif
#ifdef CLEARCOAT_ROUGHNESS_MAP
    s.coat_roughness *= SAMPLE(CLEARCOAT_ROUGHNESS_MAP).g;
#endif
#ifdef SHEEN_COLOR_MAP
    s.sheen_color *= SAMPLE(SHEEN_COLOR_MAP).rgb;
#endif
#ifdef SHEEN_ROUGHNESS_MAP
    s.sheen_roughness *= SAMPLE(SHEEN_ROUGHNESS_MAP).a;
#endif
#ifdef SPECULAR_MAP
    specular.a *= SAMPLE(SPECULAR_MAP).a;
#endif
#ifdef SPECULAR_COLOR_MAP
    specular.rgb *= SAMPLE(SPECULAR_COLOR_MAP).rgb;
#endif
    s.coat_roughness = clamp(s.coat_roughness, LEAST_ROUGHNESS, 1.0);
    s.dielectric_f0 = dielectric_f0(material.ior, specular.rgb, specular.a);
    s.dielectric_f90 = specular.a;
}

void read_normals(inout surface s) {
    vec3 normal = vertex_normal();
    s.normal = s.coat_normal = normal;
#ifdef NORMAL_MAP
    s.normal = mapped_normal(normal, SAMPLE(NORMAL_MAP).rgb, material.normal_scale, NORMAL_MAP);
#endif
#ifdef CLEARCOAT_NORMAL_MAP
    s.coat_normal = mapped_normal(normal, SAMPLE(CLEARCOAT_NORMAL_MAP).rgb, material.coat_normal_scale,
                                  CLEARCOAT_NORMAL_MAP);
#endif
    if (!gl_FrontFacing) {
        s.normal = -s.normal;
        s.coat_normal = -s.coat_normal;
    }
}

surface read_surface() {
    surface s;
    vec4 color = material.base_color * vertex.color;
    s.metallic = material.metallic;
    s.roughness = material.roughness;
    s.emission = material.emission;
    s.transmission = material.transmission;
#ifdef BASE_COLOR_MAP
    color *= SAMPLE(BASE_COLOR_MAP);
#endif
#ifdef METALLIC_ROUGHNESS_MAP
    vec4 texel = SAMPLE(METALLIC_ROUGHNESS_MAP);
    s.roughness *= texel.g;
    s.metallic *= texel.b;
#endif
#ifdef EMISSIVE_MAP
    s.emission *= SAMPLE(EMISSIVE_MAP).rgb;
#endif
#ifdef TRANSMISSION_MAP
    s.transmission *= SAMPLE(TRANSMISSION_MAP).r;
#endif
    s.base_color = clamp(color.rgb, 0.0, 1.0);
    s.alpha = clamp(color.a, 0.0, 1.0);
    s.roughness = clamp(s.roughness, LEAST_ROUGHNESS, 1.0);
    read_layers(s);
    read_normals(s);
    return s;
}

vec3 reflected_environment(vec3 normal, vec3 v, float roughness) {
    // A rough lobe leans from the mirror direction towards the normal.
    return environment(mix(reflect(-v, normal), normal, roughness * roughness * roughness), roughness);
}

// The shares of the ambient light and of the key light that arrive. At an edge, the pixel's centre may lie on another
// surface, so a neighbour stands in. What none of them shows, such as glass, gets all the light.
vec2 visibility() {
    const ivec2 offsets[5] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1));
    float depth = -(frame.view * vec4(vertex.position, 1.0)).z / occlusion.radius;
    ivec2 pixel = ivec2(gl_FragCoord.xy - occlusion.origin), last = imageSize(visibility_image) - 1;
    for (int i = 0; i < 5; i++) {
        vec4 texel = imageLoad(visibility_image, clamp(pixel + offsets[i], ivec2(0), last));
        if (abs(texel.z - depth) <= depth_tolerance(texel, 1.5)) return texel.xy;
    }
    return vec2(1.0);
}

// The shares of the environment's light that other surfaces leave: for diffuse light, and for the reflection.
vec2 unoccluded_shares(surface s, vec3 v, float ambient) {
    const float key_irradiance = 0.7;  // Its radiance times its solid angle, over pi.
    vec2 visible = visibility();
    if (!occlusion.has_shadows) return visible.xx;
    vec3 key = normalize(KEY_DIRECTION * mat3(frame.to_environment));
    float facing = max(dot(s.normal, key), 0.0);
    // What hides the key light hides some of the bright room around it too.
    float room = visible.x * mix(0.72, 1.0, visible.y * smoothstep(0.0, 0.4, facing));
    float diffuse = mix(room, visible.y, min(key_irradiance * facing / ambient, 1.0));
    float mirror = visible.x * mix(1.0, visible.y, smoothstep(0.7, 0.9, dot(reflect(-v, s.normal), key)));
    return vec2(diffuse, mix(mirror, diffuse, s.roughness));
}

// The split-sum approximation. `passed` is the share of the light from behind that comes through.
vec3 environment_light(surface s, vec3 v, out float passed) {
    float n_v = clamped_dot(s.normal, v);
    vec2 albedos = lobe_albedos(n_v, s.roughness).rg;
    vec3 dielectric = specular_albedo(s.dielectric_f0, s.dielectric_f90, albedos);
    vec3 specular = mix(dielectric, specular_albedo(s.base_color, 1.0, albedos), s.metallic);
    vec3 entering = (1.0 - s.metallic) * (1.0 - max_component(dielectric)) * s.base_color;
    // Blending cannot tint or blur what is behind, so the light that it would tint or blur is scattered instead.
    passed = s.transmission * min(entering.r, min(entering.g, entering.b)) * (1.0 - s.roughness * s.roughness);
    vec3 ambient = irradiance(s.normal);
    float reflection = 1.0;
#ifdef OCCLUDED
    vec2 shares = unoccluded_shares(s, v, ambient.g);
    ambient *= shares.x;
    reflection = shares.y;
#endif
    vec3 light = specular * reflection * reflected_environment(s.normal, v, s.roughness);
    light += (entering - passed) * ambient;
#ifdef SHEEN
    float sheen = lobe_albedos(n_v, s.sheen_roughness).b;
    light = light * (1.0 - max_component(s.sheen_color) * sheen) + s.sheen_color * sheen * ambient;
#endif
#ifdef CLEARCOAT
    float coat = s.coat * dot(lobe_albedos(clamped_dot(s.coat_normal, v), s.coat_roughness).rg, vec2(0.04, 1.0));
    light = mix(light, reflection * reflected_environment(s.coat_normal, v, s.coat_roughness), coat);
#endif
#ifdef OCCLUSION_MAP
    light *= mix(1.0, SAMPLE(OCCLUSION_MAP).r, material.occlusion_strength);
#endif
    return light;
}

vec4 shade(surface s) {
    vec3 v = towards_eye();
    float passed;
    vec3 light = environment_light(s, v, passed) + s.emission;
#ifdef LIGHTS
    for (uint i = 0u; i < frame.light_count; i++) {
        vec3 l;
        float distance_to_light;
        vec3 incoming = incoming_light(lights[i], vertex.position, l, distance_to_light);
        light += incoming * reflectance(s, v, l);
    }
#endif
    float opacity = max(1.0 - passed, min(max_component(light), 1.0) * sign(passed));
    return vec4(encode_srgb(tone_map(light / max(opacity, 1e-3))), opacity);
}

// From 0 at the near plane to 1 at the far one, evenly if there is one.
float linear_depth() {
    float inverse_far = (frame.projection[2][2] + 1.0) / frame.projection[3][2];
    return is_orthographic() || inverse_far <= 0.0 ? gl_FragCoord.z : gl_FragCoord.z / gl_FragCoord.w * inverse_far;
}

void main() {
    surface s = read_surface();
#if defined(PASS_UV)
    vec4 color = vec4(fract(vertex.uvs[0]), 0.0, 1.0);
#elif defined(PASS_DEPTH)
    vec4 color = vec4(vec3(1.0 - linear_depth()), 1.0);
#elif defined(PASS_NORMAL) && defined(NO_NORMALS)
    vec4 color = vec4(0.5, 0.5, 0.5, 1.0);
#elif defined(PASS_NORMAL)
    vec4 color = vec4(s.normal * 0.5 + 0.5, 1.0);
#elif defined(UNLIT)
    vec4 color = vec4(encode_srgb(s.base_color), 1.0);
#elif defined(NO_NORMALS)
    vec4 color = vec4(encode_srgb(s.base_color + s.emission), 1.0);
#else
    vec4 color = shade(s);
#endif
#ifdef ALPHA_MASK
    if (s.alpha < material.alpha_cutoff) discard;
#endif
#ifdef SOLID_ONLY
    if (s.alpha < 0.9) discard;
#endif
#ifdef ALPHA_BLEND
    color.a *= s.alpha;
#endif
    fragment = vec4(color.rgb * color.a, color.a);
}
