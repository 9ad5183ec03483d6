// The tracer is a wavefront: each dispatch moves every living path on by one surface and queues the survivors for the
// next, which keeps dispatches short and their lanes full.

layout(local_size_x = 64) in;

struct path {
    vec3 origin;
    uint pixel;
    vec3 direction;
    uint random_state;
    vec3 throughput;
    uint counters;  // The sample's index times 256, plus the bounces so far. Passing through is no bounce.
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

uint bounces_of(path p) {
    return p.counters % 256u;
}

// The two numbers that choose a path's next direction. At the first bounce, where most noise arises, a pixel's samples
// spread evenly along Roberts's R2 sequence.
vec2 direction_pair(path p) {
    uvec2 shift = uvec2(permute(p.pixel * 747796405u + 1u), permute(p.pixel * 2891336453u + 2u));
    uvec2 point = shift + uvec2(3242174889u, 2447445414u) * (p.counters / 256u);
    return bounces_of(p) == 0u ? vec2(point >> 8u) / 16777216.0 : random_pair();
}

ivec2 pixel_place(uint pixel) {
    uint width = uint(imageSize(sums).x);
    return ivec2(pixel % width, pixel / width);
}
