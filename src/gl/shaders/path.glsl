// The tracer is a wavefront: each dispatch moves every living path on by one surface and queues the survivors for the
// next, which keeps dispatches short and their lanes full.

layout(local_size_x = 64) in;

struct path {
    vec3 origin;
    uint pixel;
    vec3 direction;
    uint random_state;
    vec3 throughput;
    uint bounces;  // Passing through a see-through surface is no bounce.
};

// It begins with the arguments of the indirect dispatch that will read it.
struct queue {
    uint groups_x, groups_y, groups_z;
    uint count;
};

layout(std430, binding = 1) buffer path_block {
    path paths[];  // Even steps use the first half, and odd steps the second.
};
layout(std430, binding = 2) buffer queue_block {
    queue queues[];  // One for each step.
};
layout(binding = 0, rgba32f) uniform image2D sums;  // Radiance, and how many samples met the scene.

uint random_state;

// O'Neill's PCG, in its 32-bit RXS-M-XS form.
uint permute(uint state) {
    uint word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

float random_unit() {
    random_state = random_state * 747796405u + 2891336453u;
    return float(permute(random_state) >> 8u) / 16777216.0;
}

vec2 random_pair() {
    float first = random_unit();
    return vec2(first, random_unit());
}

ivec2 pixel_place(uint pixel) {
    uint width = uint(imageSize(sums).x);
    return ivec2(pixel % width, pixel / width);
}
