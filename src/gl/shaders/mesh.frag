// Shades a fragment. material.c defines ROLE_MAP as the place in `maps` of each map that the material has.

in vertex_data {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 color;
    vec2 uvs[UV_COUNT];
#ifdef VOLUME
    float scale;
#endif
} vertex;

layout(location = 0) out vec4 fragment;

struct map_transform {
    vec3 u;
    uint set;
    vec3 v;
};

layout(binding = 4) uniform sampler2D maps[MAPS_IN_USE];
layout(std140, binding = 1) uniform material_block {
    factors given;
    uint maps_without_z;
    map_transform transforms[MAPS_IN_USE];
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

// `uv` serves where the mesh has no tangents.
mat3 tangent_space(vec3 normal, vec2 uv) {
#ifdef TANGENTS
    vec3 tangent = unit(vertex.tangent.xyz);
    vec3 bitangent = cross(normal, tangent) * vertex.tangent.w;
#else
    // The directions in which u grows and v shrinks.
    vec3 dx = dFdx(vertex.position), dy = dFdy(vertex.position);
    vec2 uv_dx = dFdx(uv), uv_dy = dFdy(uv);
    float orientation = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    vec3 tangent = unit(dx * uv_dy.y - dy * uv_dx.y) * orientation;
    vec3 bitangent = unit(dx * uv_dy.x - dy * uv_dx.x) * orientation;
#endif
    return mat3(tangent, bitangent, normal);
}

vec3 mapped_normal(vec3 normal, vec3 texel, float scale, int map) {
    vec3 bent = texel * 2.0 - 1.0;
    if ((material.maps_without_z >> map & 1u) != 0u) bent.z = sqrt(max(1.0 - dot(bent.xy, bent.xy), 0.0));
    return unit(tangent_space(normal, map_uv(map)) * (bent * vec3(scale, scale, 1.0)));
}

// A layer that the material lacks is a constant zero, so that the compiler drops its code.
factors read_factors() {
    factors f = material.given;
    f.base_color *= vertex.color;
#ifdef BASE_COLOR_MAP
    apply_texel(f, ROLE_BASE_COLOR, SAMPLE(BASE_COLOR_MAP));
#endif
#ifdef METALLIC_ROUGHNESS_MAP
    apply_texel(f, ROLE_METALLIC_ROUGHNESS, SAMPLE(METALLIC_ROUGHNESS_MAP));
#endif
#ifdef EMISSIVE_MAP
    apply_texel(f, ROLE_EMISSIVE, SAMPLE(EMISSIVE_MAP));
#endif
#ifdef CLEARCOAT_MAP
    apply_texel(f, ROLE_CLEARCOAT, SAMPLE(CLEARCOAT_MAP));
#endif
#ifdef CLEARCOAT_ROUGHNESS_MAP
    apply_texel(f, ROLE_CLEARCOAT_ROUGHNESS, SAMPLE(CLEARCOAT_ROUGHNESS_MAP));
#endif
#ifdef SHEEN_COLOR_MAP
    apply_texel(f, ROLE_SHEEN_COLOR, SAMPLE(SHEEN_COLOR_MAP));
#endif
#ifdef SHEEN_ROUGHNESS_MAP
    apply_texel(f, ROLE_SHEEN_ROUGHNESS, SAMPLE(SHEEN_ROUGHNESS_MAP));
#endif
#ifdef SPECULAR_MAP
    apply_texel(f, ROLE_SPECULAR, SAMPLE(SPECULAR_MAP));
#endif
#ifdef SPECULAR_COLOR_MAP
    apply_texel(f, ROLE_SPECULAR_COLOR, SAMPLE(SPECULAR_COLOR_MAP));
#endif
#ifdef TRANSMISSION_MAP
    apply_texel(f, ROLE_TRANSMISSION, SAMPLE(TRANSMISSION_MAP));
#endif
#ifdef THICKNESS_MAP
    apply_texel(f, ROLE_THICKNESS, SAMPLE(THICKNESS_MAP));
#endif
#ifdef ANISOTROPY_MAP
    apply_texel(f, ROLE_ANISOTROPY, SAMPLE(ANISOTROPY_MAP));
#endif
#ifdef IRIDESCENCE_MAP
    apply_texel(f, ROLE_IRIDESCENCE, SAMPLE(IRIDESCENCE_MAP));
#endif
#ifdef IRIDESCENCE_THICKNESS_MAP
    apply_texel(f, ROLE_IRIDESCENCE_THICKNESS, SAMPLE(IRIDESCENCE_THICKNESS_MAP));
#endif
#ifdef DIFFUSE_TRANSMISSION_MAP
    apply_texel(f, ROLE_DIFFUSE_TRANSMISSION, SAMPLE(DIFFUSE_TRANSMISSION_MAP));
#endif
#ifdef DIFFUSE_TRANSMISSION_COLOR_MAP
    apply_texel(f, ROLE_DIFFUSE_TRANSMISSION_COLOR, SAMPLE(DIFFUSE_TRANSMISSION_COLOR_MAP));
#endif
#ifndef CLEARCOAT
    f.coat = 0.0;
#endif
#ifndef TRANSMISSION
    f.transmission = 0.0;
#endif
#ifndef DIFFUSE_TRANSMISSION
    f.diffuse_transmission = 0.0;
#endif
#ifdef VOLUME
    f.thickness *= vertex.scale;
#else
    f.thickness = f.attenuation_distance = 0.0;
#endif
    return f;
}

surface read_surface() {
    factors f = read_factors();
    vec3 plain = vertex_normal(), normal = plain, coat_normal = plain;
#ifdef NORMAL_MAP
    normal = mapped_normal(plain, SAMPLE(NORMAL_MAP).rgb, f.normal_scale, NORMAL_MAP);
#endif
#ifdef CLEARCOAT_NORMAL_MAP
    coat_normal = mapped_normal(plain, SAMPLE(CLEARCOAT_NORMAL_MAP).rgb, f.coat_normal_scale, CLEARCOAT_NORMAL_MAP);
#endif
    vec3 grain = tangent_space(plain, vertex.uvs[0]) * vec3(f.anisotropy_direction, 0.0);
    float side = gl_FrontFacing ? 1.0 : -1.0;
    return surface_of(f, side * normal, side * coat_normal, grain, towards_eye());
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
    return vec2(diffuse, mix(mirror, diffuse, s.f.roughness));
}

// The normal whose round lobe best stands for a stretched one: McAuley, "Rendering the World of Far Cry 4".
vec3 reflecting_normal(surface s, vec3 v) {
#ifdef ANISOTROPY
    float roundness = 1.0 - s.f.anisotropy * (1.0 - s.f.roughness);
    vec3 bent = unit(v - s.basis[1] * dot(s.basis[1], v));
    return unit(mix(bent, s.normal, roundness * roundness * roundness * roundness));
#else
    return s.normal;
#endif
}

// What the diffuse layer returns, from the irradiance on its front and on its back.
vec3 diffused(factors f, vec3 front, vec3 back) {
    vec3 through = f.diffuse_transmission_color * attenuation(f, f.thickness) * back;
    return (1.0 - f.transmission) * mix(f.base_color.rgb * front, through, f.diffuse_transmission);
}

// The split-sum approximation. `entering` is the share of light that passes all the reflecting layers.
vec3 environment_light(surface s, vec3 v, out float entering) {
    factors f = s.f;
    float n_v = clamped_dot(s.normal, v);
    vec2 albedos = lobe_albedos(n_v, f.roughness).rg;
    vec3 dielectric = specular_albedo(s.dielectric, albedos);
    vec3 specular = mix(dielectric, specular_albedo(s.metal, albedos), f.metallic);
    entering = (1.0 - f.metallic) * (1.0 - max_component(dielectric));
    vec3 ambient = irradiance(s.normal);
    float reflection = 1.0;
#ifdef OCCLUDED
    vec2 shares = unoccluded_shares(s, v, ambient.g);
    ambient *= shares.x;
    reflection = shares.y;
#endif
    vec3 light = specular * reflection * reflected_environment(reflecting_normal(s, v), v, f.roughness) +
                 entering * diffused(f, ambient, irradiance(-s.normal));
#ifdef SHEEN
    float sheen = lobe_albedos(n_v, f.sheen_roughness).b, under_sheen = 1.0 - max_component(f.sheen_color) * sheen;
    light = light * under_sheen + f.sheen_color * sheen * ambient;
    entering *= under_sheen;
#endif
#ifdef CLEARCOAT
    float coat = coat_albedo(s, v);
    light = mix(light, reflection * reflected_environment(s.coat_normal, v, f.coat_roughness), coat);
    entering *= 1.0 - coat;
#endif
#ifdef OCCLUSION_MAP
    light *= mix(1.0, SAMPLE(OCCLUSION_MAP).r, f.occlusion_strength);
#endif
    return light;
}

// The BSDF of appendix B of the specification, times the cosine.
vec3 reflectance(surface s, vec3 v, vec3 l) {
    factors f = s.f;
    float n_v = clamped_dot(s.normal, v), n_l = dot(s.normal, l);
    // Light from behind meets the reflecting layers as its mirror image would.
    vec3 h = unit(v + l - 2.0 * min(n_l, 0.0) * s.normal);
    float edge = schlick(dot(v, h)), specular = ggx_reflection(v * s.basis, l * s.basis, s.spread).x;
    vec3 reflected = mix(s.dielectric.f0, s.dielectric.f90, edge);
    vec3 diffuse = diffused(f, vec3(max(n_l, 0.0)), vec3(max(-n_l, 0.0))) / PI;
    vec3 result = mix(reflected * specular + (1.0 - max_component(reflected)) * diffuse,
                      mix(s.metal.f0, s.metal.f90, edge) * specular, f.metallic);
#ifdef SHEEN
    n_l = max(n_l, 0.0);
    result *= 1.0 - max_component(f.sheen_color) * lobe_albedos(n_v, f.sheen_roughness).b;
    result += f.sheen_color * sheen_brdf(n_v, n_l, clamped_dot(s.normal, h), f.sheen_roughness) * n_l;
#endif
#ifdef CLEARCOAT
    mat3 basis = basis_around(s.coat_normal);
    float coat = ggx_reflection(v * basis, l * basis, vec2(f.coat_roughness * f.coat_roughness)).x;
    result = mix(result, vec3(coat), f.coat * coat_fresnel(clamped_dot(s.coat_normal, v)));
#endif
    return result;
}

// The backdrop where the refracted ray leaves the volume.
vec4 seen_through(surface s, vec3 v, float hue) {
    float ior = dispersed_ior(s.f, hue);
    float blur = (s.f.roughness - LEAST_ROUGHNESS) * min(2.0 * ior - 2.0, 1.0);
    return backdrop_at(vertex.position + s.f.thickness * refract(-v, s.normal, 1.0 / ior), blur);
}

// Adds what comes through glass, and returns its opacity. Where the picture is still transparent, so is the glass, as
// far as alpha can say it. That cannot tint or blur, so the environment supplies the rest.
float transmit(surface s, vec3 v, float entering, inout vec3 light) {
    vec4 behind = seen_through(s, v, 0.0);
#ifdef DISPERSION
    behind.rb = vec2(seen_through(s, v, -1.0).r, seen_through(s, v, 1.0).b);
#endif
    vec3 tint = entering * s.f.transmission * s.f.base_color.rgb * attenuation(s.f, s.f.thickness);
    float clear = -max_component(-tint) * (1.0 - s.f.roughness * s.f.roughness);
    light += tint * behind.rgb + (1.0 - behind.a) * (tint - clear) * irradiance(s.normal);
    return max(1.0 - clear * (1.0 - behind.a), min(max_component(light) * frame.exposure, 1.0));
}

vec4 shade(surface s) {
    vec3 v = towards_eye();
    float entering, opacity = 1.0;
    vec3 light = environment_light(s, v, entering) + s.emission;
#ifdef LIGHTS
    for (uint i = 0u; i < frame.light_count; i++) {
        vec3 l;
        float distance_to_light;
        vec3 incoming = incoming_light(lights[i], vertex.position, l, distance_to_light);
        light += incoming * reflectance(s, v, l);
    }
#endif
#ifdef TRANSMISSION
    opacity = transmit(s, v, entering, light);
#endif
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
    vec4 color = vec4(encode_srgb(s.f.base_color.rgb), 1.0);
#elif defined(NO_NORMALS)
    vec4 color = vec4(encode_srgb(s.f.base_color.rgb + s.emission), 1.0);
#else
    vec4 color = shade(s);
#endif
#ifdef ALPHA_MASK
    if (s.f.base_color.a < s.f.alpha_cutoff) discard;
#endif
#ifdef SOLID_ONLY
    if (s.f.base_color.a < 0.9) discard;
#endif
#ifdef ALPHA_BLEND
    color.a *= s.f.base_color.a;
#endif
    fragment = vec4(color.rgb * color.a, color.a);
}
