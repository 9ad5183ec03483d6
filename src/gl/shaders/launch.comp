// Starts a path at the near plane for each pixel of a batch. Rows are taken in strides, so that every batch sees
// the whole picture, and batches take about the same time.

layout(location = 0) uniform uint first_path;
layout(location = 1) uniform uint first_sample;
layout(location = 2) uniform uint row_stride;

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= queues[0].count) return;
    uvec2 size = uvec2(imageSize(sums));
    uint row = (first_path + slot) / size.x, sample_index = first_sample + row / size.y;
    uint pixel = row * row_stride % size.y * size.x + (first_path + slot) % size.x;
    random_state = permute(pixel + permute(sample_index + 1u));

    vec2 screen = (vec2(pixel_place(pixel)) + random_pair()) / vec2(size) * vec2(2.0, -2.0) + vec2(-1.0, 1.0);
    mat4 p = frame.projection;
    vec2 scale = vec2(p[0][0], p[1][1]);
    vec3 origin, direction;
    if (is_orthographic()) {
        direction = vec3(0.0, 0.0, -1.0);
        origin = vec3((screen - p[3].xy) / scale, -(p[3][2] + 1.0) / p[2][2]);
    } else {
        direction = vec3((screen + p[2].xy) / scale, -1.0);
        origin = direction * (p[3][2] / (p[2][2] - 1.0));
    }
    paths[slot] = path((frame.camera * vec4(origin, 1.0)).xyz, pixel, unit(mat3(frame.camera) * direction),
                       random_state, vec3(1.0), sample_index * 256u);
}
