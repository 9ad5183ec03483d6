// What the shaders of shadows and ambient occlusion share. occlusion.c fills it in.

layout(std140, binding = 3) uniform occlusion_block {
    mat4 to_light;  // From view space to the key light's clip space.
    vec2 origin;    // Of the viewport.
    float radius;   // Of the sphere around the focus. Lengths here are in such radii, so that any scale suits halfs.
    bool has_shadows;
    bool has_ambient;
} occlusion;

// For each pixel: the share of the ambient light that arrives, that of the key light, the surface's depth, and how much
// that changes to the next pixel. It is an image, because a material can use up all the samplers that OpenGL promises.
layout(binding = 0, rgba16f) uniform image2D visibility_image;

const float NO_SURFACE = 6e4;

// How far off a pixel's depth may be, `pixels` away, and still be of the same surface.
float depth_tolerance(vec4 texel, float pixels) {
    return 0.01 + 0.002 * abs(texel.z) + 1.5 * pixels * texel.w;
}
