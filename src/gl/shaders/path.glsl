// The tracer is a wavefront: Laine, Karras and Aila, "Megakernels Considered Harmful". A step moves every living path
// on by one surface, in four dispatches. Each reads one queue of paths and fills others, which keeps them short and
// their lanes full.
//
//     RAYS -> intersect.comp -> HITS -> shade.comp -> the next step's RAYS
//                                                  -> SHADOWS -> shadow.comp -> GATHERS -> gather.comp

layout(local_size_x = 64) in;

const uint NONE = 0xffffffffu;
const uint RAYS = 0u, HITS = 1u, SHADOWS = 2u, GATHERS = 3u, QUEUE_KINDS = 4u;
const uint MAX_STEPS = 48u;
const uint BOUNCES = 0x7fu, DISPERSED = 0x80u;

struct ray {
    vec3 origin;
    uint pixel;
    vec3 direction;
    float density;  // With which that direction was sampled; 0 if sampling the lights could not have given it.
    vec3 throughput;
    uint counters;  // The sample's index times 256, DISPERSED, and the bounces so far. Passing through is no bounce.
};

struct hit {
    vec2 weights;  // Of the second and the third corner.
    float t;
    uint instance, triangle;
};

// A ray towards a light.
struct probe {
    vec3 origin;
    float reach;
    vec3 direction;
    uint instance;  // With `triangle`, an emitter whose radiance is still to be multiplied in; or one of those below.
    vec3 light;     // What it adds to the pixel if it arrives.
    uint triangle;
};

const uint KNOWN_LIGHT = NONE, PUNCTUAL = NONE - 1u;

struct path {
    ray now;
    probe to_light;
    hit found;
    float passed;  // From the last bounce to the ray's origin.
};

// It begins with the arguments of the indirect dispatch that will read it.
struct queue {
    uint groups_x, groups_y, groups_z;
    uint count;
};

layout(std430, binding = 1) buffer path_block {
    path paths[];
};
layout(std430, binding = 2) buffer queue_block {
    queue queues[(MAX_STEPS + 1u) * QUEUE_KINDS];
    uint entries[];  // For each kind, room for every path's index.
};
layout(binding = 0, rgba32f) uniform image2D sums;  // Radiance, and how many samples met the scene.
layout(location = 0) uniform uint step_index;

// This invocation's path, or NONE.
uint dequeue(uint kind) {
    if (gl_GlobalInvocationID.x >= queues[step_index * QUEUE_KINDS + kind].count) return NONE;
    return entries[kind * uint(paths.length()) + gl_GlobalInvocationID.x];
}

void enqueue(uint kind, uint index) {
    uint at = (kind == RAYS ? step_index + 1u : step_index) * QUEUE_KINDS + kind;
    uint slot = atomicAdd(queues[at].count, 1u);
    if (slot % gl_WorkGroupSize.x == 0u) atomicAdd(queues[at].groups_x, 1u);
    entries[kind * uint(paths.length()) + slot] = index;
}

uint bounces_of(ray r) {
    return r.counters & BOUNCES;
}

ivec2 pixel_place(uint pixel) {
    uint width = uint(imageSize(sums).x);
    return ivec2(pixel % width, pixel / width);
}

// A batch has one path for each pixel, so no other invocation writes here.
void add_to_pixel(uint pixel, vec3 light, float coverage) {
    if (any(isnan(light)) || any(isinf(light))) light = vec3(0.0);
    imageStore(sums, pixel_place(pixel), imageLoad(sums, pixel_place(pixel)) + vec4(light, coverage));
}

// O'Neill's PCG, in its 32-bit RXS-M-XS form.
uint hash(uint value) {
    uint state = value * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// Laine and Karras's permutation, in which each bit depends only on those below it.
uint scramble(uint bits, uint seed) {
    bits += seed;
    bits ^= bits * 0x6c50b47cu;
    bits ^= bits * 0xb82f1e52u;
    bits ^= bits * 0xc7afe638u;
    return bits ^ bits * 0x8d22f6e6u;
}

// What a pair of random numbers is for. The last three come once for each surface.
const uint FOR_PIXEL = 0u, FOR_HUE = 1u, FOR_SCATTERING = 2u, FOR_LIGHT = 3u, FOR_CHOICES = 4u;

// A pixel's samples cover the unit square evenly, for each purpose in another order. They are Sobol's first two
// dimensions, shuffled and scrambled as in Burley, "Practical Hash-based Owen Scrambling".
vec2 random_pair(ray r, uint purpose, uint surface_index) {
    uint seed = hash(hash(r.pixel) + purpose + 3u * surface_index);
    uint x = bitfieldReverse(scramble(bitfieldReverse(r.counters >> 8u), seed)), y = x;
    // The second dimension's matrix is Pascal's triangle modulo 2.
    y ^= y >> 1u & 0x55555555u;
    y ^= y >> 2u & 0x33333333u;
    y ^= y >> 4u & 0x0f0f0f0fu;
    y ^= y >> 8u & 0x00ff00ffu;
    y ^= y >> 16u;
    return vec2(bitfieldReverse(uvec2(scramble(x, hash(seed)), scramble(y, hash(seed + 1u)))) >> 8u) / 16777216.0;
}

// Stretches the range that a random number fell in back to 0..1, so that it can serve again and stay stratified.
float reuse(float random, float start, float width) {
    return clamp((random - start) / width, 0.0, 0.99999994);
}
