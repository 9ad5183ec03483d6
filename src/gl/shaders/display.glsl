// From scene light to display values.

vec3 encode_srgb(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

const float TOE = 0.04, KNEE = 0.76;

// Khronos PBR Neutral: base colours come out as authored, and only highlights are compressed.
vec3 tone_map(vec3 light) {
    const float desaturation = 0.15;
    light = min(light * frame.exposure, 1e6);
    float least = min(light.r, min(light.g, light.b));
    light -= least < 2.0 * TOE ? least - least * least / (4.0 * TOE) : TOE;
    float peak = max_component(light);
    if (peak <= KNEE) return light;
    float new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(new_peak), light * (new_peak / peak), 1.0 / (desaturation * (peak - new_peak) + 1.0));
}

// The other way, but for the desaturation. White would be infinitely bright, and is taken to be 2.
vec3 undo_tone_map(vec3 color) {
    float peak = max_component(color);
    if (peak > KNEE) color *= ((1.0 - KNEE) * (1.0 - KNEE) / max(1.0 - peak, 0.04) + 2.0 * KNEE - 1.0) / peak;
    float least = min(color.r, min(color.g, color.b));
    return (color + (least < TOE ? sqrt(4.0 * TOE * least) - least : TOE)) / frame.exposure;
}
