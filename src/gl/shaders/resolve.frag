// Shows the tracer's sums.

layout(binding = 0) uniform sampler2D sums;
layout(location = 0) uniform uint sample_count;

in vec2 uv;
layout(location = 0) out vec4 fragment;

void main() {
    ivec2 size = textureSize(sums, 0);
    vec4 sum = texelFetch(sums, min(ivec2(uv * vec2(size)), size - 1), 0);
    fragment = vec4(encode_srgb(tone_map(sum.rgb / max(sum.a, 1.0))), 1.0) * (sum.a / float(max(sample_count, 1u)));
}
