// Starts a path at the near plane for each pixel of a batch. Rows are taken in strides, so that every batch sees
// the whole picture, and batches take about the same time.

layout(location = 1) uniform uint first_path;
layout(location = 2) uniform uint first_sample;
layout(location = 3) uniform uint row_stride;

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= queues[0].count) return;
    uvec2 size = uvec2(imageSize(sums));
    uint row = (first_path + slot) / size.x, sample_index = first_sample + row / size.y;
    uint pixel = row * row_stride % size.y * size.x + (first_path + slot) % size.x;
    ray r = ray(vec3(0.0), pixel, vec3(0.0), 0.0, vec3(1.0), sample_index << 8u);

    vec2 place = vec2(pixel_place(pixel)) + random_pair(r, FOR_PIXEL, 0u);
    vec2 screen = place / vec2(size) * vec2(2.0, -2.0) + vec2(-1.0, 1.0);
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
    r.origin = (frame.camera * vec4(origin, 1.0)).xyz;
    r.direction = unit(mat3(frame.camera) * direction);
    paths[slot].now = r;
    paths[slot].passed = 0.0;
    entries[slot] = slot;
}
