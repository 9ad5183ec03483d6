// Keeps the textures behind shadows and ambient occlusion, aims the key light's camera, and runs the two computations.
#include "gl/occlusion.h"

#include "gl/frame.h"
#include "gl/programs.h"

enum {
    GROUP_SIZE = 8,
    SMALL_SHADOW_MAP = 512,
    LARGE_SHADOW_MAP = 1024
};

// The places in occlusion_targets.textures.
enum {
    CAMERA_DEPTH,
    LIGHT_DEPTH,
    NOISY,
    SMOOTH
};

typedef struct occlusion_block {
    ingot_mat4 to_light;
    float origin[2];
    float radius;
    uint32_t has_shadows, has_ambient, padding[3];
} occlusion_block;

void ingot__gl_delete_occlusion(ingot_gl *gl) {
    occlusion_targets *targets = &gl->occlusion;
    gl->DeleteTextures(COUNT_OF(targets->textures), targets->textures);
    gl->DeleteFramebuffers(1, &targets->framebuffer);
    *targets = (occlusion_targets){0};
}

static GLsizei shadow_map_size(const occlusion_targets *targets) {
    return MAX(targets->width, targets->height) <= SMALL_SHADOW_MAP / 2 ? SMALL_SHADOW_MAP : LARGE_SHADOW_MAP;
}

static bool size_targets(ingot_gl *gl, GLsizei width, GLsizei height) {
    occlusion_targets *targets = &gl->occlusion;
    if (targets->width == width && targets->height == height) return true;
    if (!ingot__gl_fits(gl, GL_MAX_TEXTURE_SIZE, (uint64_t)MAX(width, height), "pixels on a side")) return false;
    ingot__gl_delete_occlusion(gl);
    *targets = (occlusion_targets){.width = width, .height = height};
    GLuint *textures = targets->textures;
    gl->CreateTextures(GL_TEXTURE_2D, COUNT_OF(targets->textures), textures);
    gl->TextureStorage2D(textures[CAMERA_DEPTH], 1, GL_DEPTH_COMPONENT32F, width, height);
    gl->TextureStorage2D(textures[LIGHT_DEPTH], 1, GL_DEPTH_COMPONENT32F, shadow_map_size(targets),
                         shadow_map_size(targets));
    gl->TextureStorage2D(textures[NOISY], 1, GL_RGBA16F, width, height);
    gl->TextureStorage2D(textures[SMOOTH], 1, GL_RGBA16F, width, height);
    for (size_t i = 0; i < COUNT_OF(targets->textures); i++)
        gl->TextureParameteri(textures[i], GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->CreateFramebuffers(1, &targets->framebuffer);
    if (ingot__gl_end(gl, NULL)) return true;
    ingot__gl_delete_occlusion(gl);
    return false;
}

static void begin_depth(ingot_gl *gl, GLuint texture, GLsizei width, GLsizei height) {
    const float farthest = 1;
    GLuint framebuffer = gl->occlusion.framebuffer;
    gl->NamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, texture, 0);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl->Viewport(0, 0, width, height);
    gl->ClearNamedFramebufferfv(framebuffer, GL_DEPTH, 0, &farthest);
}

// Its box just holds the sphere around the focus, so that a sky dome beyond that casts no shadow.
static ingot_gl_view key_light_view(const ingot_space *space, ingot_box focus, float radius) {
    const ingot_vec3 key = {-0.5F, 0.6F, 0.8F};  // KEY_DIRECTION in frame.glsl.
    ingot_vec3 centre = box_center(focus), towards = vec3_normalize(ingot__gl_from_gltf_axes(space, key), key);
    ingot_gl_camera camera = {vec3_add(centre, vec3_scale(towards, radius)), centre, 1, *space};
    ingot_gl_view view = {0};
    ingot_gl_view_from_camera(&view, &camera, focus, 1);
    ingot_camera lens = {
        .projection = INGOT_PROJECTION_ORTHOGRAPHIC, .xmag = radius, .ymag = radius, .zfar = 2 * radius};
    view.projection = ingot_camera_projection(&lens, 1, INGOT_DEPTH_MINUS_ONE_TO_ONE);
    return view;
}

static bool compute(ingot_gl *gl, program_kind kind, GLuint from, GLuint to) {
    if (!ingot__gl_use_program(gl, kind, "")) return false;
    gl->BindTextureUnit(0, from);
    gl->BindSampler(0, 0);
    gl->BindImageTexture(0, to, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA16F);
    gl->DispatchCompute(((GLuint)gl->occlusion.width + GROUP_SIZE - 1) / GROUP_SIZE,
                        ((GLuint)gl->occlusion.height + GROUP_SIZE - 1) / GROUP_SIZE, 1);
    gl->MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    return true;
}

bool ingot__gl_bind_occlusion(ingot_gl *gl, const ingot_gl_view *view, const ingot_gl_look *look, depth_drawer draw,
                              const void *scene) {
    GLint64 viewport[4];
    gl->GetInteger64v(GL_VIEWPORT, viewport);
    GLuint framebuffer = (GLuint)ingot__gl_limit(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    if (!size_targets(gl, (GLsizei)MAX(viewport[2], 1), (GLsizei)MAX(viewport[3], 1))) return false;
    const occlusion_targets *targets = &gl->occlusion;
    const GLuint *textures = targets->textures;
    float radius = 0.505F * (float)vec3_length(vec3_subtract(look->focus.max, look->focus.min));
    ingot_gl_view light = key_light_view(&view->space, look->focus, radius);

    begin_depth(gl, textures[LIGHT_DEPTH], shadow_map_size(targets), shadow_map_size(targets));
    bool is_drawn = !look->shadows || draw(gl, scene, &light, true);
    begin_depth(gl, textures[CAMERA_DEPTH], targets->width, targets->height);
    is_drawn = is_drawn && draw(gl, scene, view, false);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl->Viewport((GLint)viewport[0], (GLint)viewport[1], (GLsizei)viewport[2], (GLsizei)viewport[3]);
    if (!is_drawn || !ingot__gl_bind_frame(gl, view, NULL)) return false;

    occlusion_block uniforms = {.origin = {(float)viewport[0], (float)viewport[1]},
                                .radius = radius,
                                .has_shadows = look->shadows,
                                .has_ambient = look->ambient_occlusion};
    ingot_mat4 camera;
    ingot_matrix_invert_affine(&camera, &view->view);
    affine_multiply(&uniforms.to_light, &light.view, &camera);
    affine_multiply(&uniforms.to_light, &light.projection, &uniforms.to_light);
    ingot__gl_stream(gl, STREAM_OCCLUSION, GL_UNIFORM_BUFFER, 3, &uniforms, sizeof uniforms);
    gl->BindTextureUnit(1, textures[LIGHT_DEPTH]);
    gl->BindSampler(1, 0);
    return compute(gl, PROGRAM_OCCLUDE, textures[CAMERA_DEPTH], textures[NOISY]) &&
           compute(gl, PROGRAM_SMOOTH, textures[NOISY], textures[SMOOTH]);
}
