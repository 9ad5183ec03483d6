// From scene light to display values.

vec3 encode_srgb(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

// Khronos PBR Neutral: base colours come out as authored, and only highlights are compressed.
vec3 tone_map(vec3 light) {
    const float reflectance = 0.04, knee = 0.76, desaturation = 0.15;
    light = min(light * frame.exposure, 1e6);
    float least = min(light.r, min(light.g, light.b));
    light -= least < 2.0 * reflectance ? least - least * least / (4.0 * reflectance) : reflectance;
    float peak = max_component(light);
    if (peak <= knee) return light;
    float new_peak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(new_peak), light * (new_peak / peak), 1.0 / (desaturation * (peak - new_peak) + 1.0));
}
