// The environment and the punctual lights, which the rasteriser and the tracer share.

layout(binding = 0) uniform samplerCube reflection_map;  // Roughness 0 to 1 in levels 0 to 4.
layout(binding = 1) uniform samplerCube irradiance_map;
layout(binding = 2) uniform sampler2D albedo_table;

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

vec3 environment(vec3 direction, float roughness) {
    vec3 texel = textureLod(reflection_map, mat3(frame.to_environment) * direction, 4.0 * roughness).rgb;
    return texel * frame.map_gain + frame.white_gain;
}

vec3 irradiance(vec3 normal) {
    return textureLod(irradiance_map, mat3(frame.to_environment) * normal, 0.0).rgb * frame.map_gain + frame.white_gain;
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

float clamped_dot(vec3 a, vec3 b) {
    return clamp(dot(a, b), 1e-3, 1.0);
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
