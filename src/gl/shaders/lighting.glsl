// The material model and the lights, which the rasteriser and the tracer share.

layout(binding = 13) uniform samplerCube reflection_map;  // Roughness 0 to 1 in levels 0 to 4.
layout(binding = 14) uniform samplerCube irradiance_map;
layout(binding = 15) uniform sampler2D albedo_table;

struct punctual_light {
    vec3 position;
    float inverse_range;
    vec3 direction;
    float is_directional;
    vec3 intensity;
    float cone_scale;
    float cone_offset;
};

layout(std430, binding = 0) readonly buffer light_block {
    punctual_light lights[];
};

// A material at one point, with its textures applied.
struct surface {
    vec3 normal;
    vec3 base_color;
    float alpha;
    vec3 emission;
    float metallic, roughness;
    vec3 dielectric_f0;
    float dielectric_f90;
    float transmission;
    vec3 coat_normal;
    float coat, coat_roughness;
    vec3 sheen_color;
    float sheen_roughness;
};

vec3 dielectric_f0(float ior, vec3 specular_color, float specular) {
    float root = (ior - 1.0) / (ior + 1.0);
    return min(root * root * specular_color, 1.0) * specular;
}

vec3 environment(vec3 direction, float roughness) {
    vec3 studio = textureLod(reflection_map, mat3(frame.to_environment) * direction, 4.0 * roughness).rgb;
    return studio * frame.studio_gain + frame.white_gain;
}

vec3 irradiance(vec3 normal) {
    return textureLod(irradiance_map, mat3(frame.to_environment) * normal, 0.0).rgb * frame.studio_gain +
           frame.white_gain;
}

vec3 lobe_albedos(float n_v, float roughness) {
    vec2 size = vec2(textureSize(albedo_table, 0));
    return textureLod(albedo_table, (vec2(n_v, roughness) * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

// Gives back the light that bounces between facets more than once: Turquin, "Practical multiple scattering
// compensation for microfacet models".
vec3 multiple_scattering(vec3 f0, vec2 albedos) {
    return 1.0 + f0 * (1.0 / (albedos.x + albedos.y) - 1.0);
}

vec3 specular_albedo(vec3 f0, float f90, vec2 albedos) {
    return (f0 * albedos.x + f90 * albedos.y) * multiple_scattering(f0, albedos);
}

float clamped_dot(vec3 a, vec3 b) {
    return clamp(dot(a, b), 1e-3, 1.0);
}

// The BRDF times the cosine.
vec3 reflectance(surface s, vec3 v, vec3 l) {
    vec3 h = unit(v + l);
    float n_v = clamped_dot(s.normal, v), n_l = max(dot(s.normal, l), 0.0), n_h = clamped_dot(s.normal, h);
    float alpha = s.roughness * s.roughness, edge = schlick(dot(v, h));
    float specular = ggx_distribution(n_h, alpha) * ggx_visibility(n_v, n_l, alpha);
    vec3 fresnel = mix(s.dielectric_f0, vec3(s.dielectric_f90), edge);
    vec3 dielectric = fresnel * specular + (1.0 - max_component(fresnel)) * (1.0 - s.transmission) * s.base_color / PI;
    vec3 result = mix(dielectric, mix(s.base_color, vec3(1.0), edge) * specular, s.metallic);
#ifdef SHEEN
    result *= 1.0 - max_component(s.sheen_color) * lobe_albedos(n_v, s.sheen_roughness).b;
    result += s.sheen_color * sheen_brdf(n_v, n_l, n_h, s.sheen_roughness);
#endif
    result *= n_l;
#ifdef CLEARCOAT
    float c_v = clamped_dot(s.coat_normal, v), c_l = max(dot(s.coat_normal, l), 0.0);
    alpha = s.coat_roughness * s.coat_roughness;
    float coat = ggx_distribution(clamped_dot(s.coat_normal, h), alpha) * ggx_visibility(c_v, c_l, alpha) * c_l;
    result = mix(result, vec3(coat), s.coat * mix(0.04, 1.0, schlick(c_v)));
#endif
    return result;
}

// What one light sends to a point, with the falloff and the cone of KHR_lights_punctual.
vec3 incoming_light(punctual_light light, vec3 position, out vec3 l, out float distance_to_light) {
    if (light.is_directional != 0.0) {
        l = -light.direction;
        distance_to_light = 1e30;
        return light.intensity;
    }
    l = unit(light.position - position);
    distance_to_light = max(distance(light.position, position), 1e-9);
    float reach = distance_to_light * light.inverse_range;
    float window = clamp(1.0 - reach * reach * reach * reach, 0.0, 1.0);
    float cone = clamp(dot(light.direction, -l) * light.cone_scale + light.cone_offset, 0.0, 1.0);
    return light.intensity * (window * cone * cone / (distance_to_light * distance_to_light));
}
