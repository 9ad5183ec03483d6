// What lies behind glass in the rasteriser: the picture so far, which backdrop.c copies.

layout(binding = 3) uniform sampler2D backdrop;

// The light from where a point appears in the picture, premultiplied by its coverage. A `blur` of 1 averages it all.
vec4 backdrop_at(vec3 position, float blur) {
    vec4 clip = frame.projection * (frame.view * vec4(position, 1.0));
    vec2 uv = clip.xy / max(clip.w, 1e-20) * 0.5 + 0.5, size = vec2(textureSize(backdrop, 0));
    float level = log2(max(size.x, size.y)) * blur;
    // Four samples of a finer level hide the corners of its texels.
    vec2 reach = 0.4 * (exp2(level) - 1.0) / size;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        sum += textureLod(backdrop, uv + reach * vec2(2 * (i % 2) - 1, 2 * (i / 2) - 1), max(level - 0.5, 0.0));
    }
    return 0.25 * sum.a * vec4(undo_tone_map(sum.rgb / max(sum.a, 1e-3)), 1.0);
}
