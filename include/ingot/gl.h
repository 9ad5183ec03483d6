// ingot_gl, an optional library: draws and path-traces models with OpenGL 4.5. docs/rendering.md is the guide.
//
//     ingot_gl *gl = ingot_gl_create(&(ingot_gl_loader){find_function, NULL}, NULL, &error);
//     ingot_gl_model *uploaded = ingot_gl_upload(gl, model, NULL, &error);
//     ingot_gl_draw(gl, &(ingot_gl_item){.model = uploaded, .pose = pose}, 1, &view, &error);  // In each frame.
//
// It links no GL library, so a program that uses it still starts where there is none.
//
// An ingot_gl and all that is made from it belong to the thread on which its context is current; free them before it,
// and it before the context. Calls expect OpenGL's default pixel storage, clip control, scissor, stencil and write
// masks. They change the program, vertex array, blend, depth and cull state, texture and sampler units 0 to 15 (and
// one more for each of a material's textures after its twelfth), image unit 0 and buffer bindings 0 to 7, and they
// clear OpenGL's error flags.
#ifndef INGOT_GL_H
#define INGOT_GL_H

#include "flat.h"
#include "image.h"
#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

// One OpenGL context's functions, shader programs and environment maps.
typedef struct ingot_gl ingot_gl;

typedef void (*ingot_gl_function)(void);

typedef struct ingot_gl_loader {
    // As glfwGetProcAddress, SDL_GL_GetProcAddress or eglGetProcAddress.
    ingot_gl_function (*find)(void *user, const char *name);
    void *user;
} ingot_gl_loader;

// For your context, which is current. Returns an object for ingot_gl_free; or NULL, with INGOT_ERROR_UNSUPPORTED if the
// context is too old. `allocator` may be NULL.
INGOT_API ingot_gl *ingot_gl_create(const ingot_gl_loader *loader, const ingot_allocator *allocator,
                                    ingot_error *error);
// The same with a context of its own, made through EGL with no display and left current on this thread: on a GPU if
// there is one, else on a software renderer.
INGOT_API ingot_gl *ingot_gl_create_headless(const ingot_allocator *allocator, ingot_error *error);
// NULL is fine, here and in the other calls that free.
INGOT_API void ingot_gl_free(ingot_gl *gl);
// The driver's name for the device. It belongs to the context.
INGOT_API const char *ingot_gl_renderer(const ingot_gl *gl);

// A model's buffers, textures and samplers.
typedef struct ingot_gl_model ingot_gl_model;

// Uploads each array and image once. The model must outlive the result, which is for ingot_gl_model_free; NULL on
// failure. An image that cannot be decoded is left out and fails nothing. Of `options`, which may be NULL, the host,
// the decoder and the memory limit count.
INGOT_API ingot_gl_model *ingot_gl_upload(ingot_gl *gl, const ingot_model *model, const ingot_decode_options *options,
                                          ingot_error *error);
INGOT_API void ingot_gl_model_free(ingot_gl_model *model);
// Why one of the model's images was left out, or NULL if it was not. It belongs to `model`.
INGOT_API const char *ingot_gl_image_failure(const ingot_gl_model *model, uint32_t image);

typedef enum ingot_gl_pass {
    INGOT_GL_PASS_SHADED = 0,  // Lit, tone-mapped and encoded as sRGB.
    INGOT_GL_PASS_COLOR = 1,   // The base colour alone, as sRGB.
    INGOT_GL_PASS_NORMAL = 2,  // The shading normal in world space, as n / 2 + 1 / 2.
    INGOT_GL_PASS_UV = 3,      // The fractional part of TEXCOORD_0, in red and green.
    INGOT_GL_PASS_DEPTH = 4    // White at the near plane to black at the far one. Every surface fills the depth buffer.
} ingot_gl_pass;

// The light from all around. A model's own lights add to it.
typedef enum ingot_gl_environment {
    INGOT_GL_ENVIRONMENT_STUDIO = 0,
    INGOT_GL_ENVIRONMENT_WHITE = 1,  // A radiance of 1 from every direction.
    INGOT_GL_ENVIRONMENT_NONE = 2,
    INGOT_GL_ENVIRONMENT_PANORAMA = 3  // The one that the context was last given.
} ingot_gl_environment;

// Gives the context a panorama of linear radiance, from the top row down. It is equirectangular: in glTF's axes its top
// is +Y, its centre +X, and +Z lies to the right of that. It is averaged down to 1024 x 512, and `pixels` is not needed
// afterwards. On failure the earlier panorama stays.
INGOT_API bool ingot_gl_set_panorama(ingot_gl *gl, const ingot_vec3 *pixels, uint32_t width, uint32_t height,
                                     ingot_error *error);
// The same from the bytes of a Radiance .hdr file.
INGOT_API bool ingot_gl_load_panorama(ingot_gl *gl, const void *data, size_t size, ingot_error *error);

typedef struct ingot_gl_view {
    ingot_mat4 view;        // As from ingot_pose_view_matrix.
    ingot_mat4 projection;  // With INGOT_DEPTH_MINUS_ONE_TO_ONE.
    ingot_space space;      // The models' own: its axes tell the environment which way is up.
    ingot_gl_pass pass;
    ingot_gl_environment environment;
    float exposure;  // In stops: the light is multiplied by 2 to this power.
} ingot_gl_view;

// One model in one pose.
typedef struct ingot_gl_item {
    const ingot_gl_model *model;
    const ingot_pose *pose;  // Of that model, and up to date.
    bool variant_is_set;
    uint32_t variant;
} ingot_gl_item;

// Draws the items as one scene, lit by the lights of all, into the bound framebuffer and viewport. That needs a depth
// buffer, and gets sRGB-encoded colour with premultiplied alpha: leave GL_FRAMEBUFFER_SRGB off. Glass shows what the
// framebuffer holds already, so draw the rest of your scene first. A shader is compiled the first time that it is
// needed.
INGOT_API bool ingot_gl_draw(ingot_gl *gl, const ingot_gl_item *items, uint32_t item_count, const ingot_gl_view *view,
                             ingot_error *error);

// What ingot_gl_draw leaves out. All zero is its plain look.
typedef struct ingot_gl_look {
    bool shadows;            // Of the studio's key light. A model's own lights cast none.
    bool ambient_occlusion;  // Surfaces hide the environment from those near them.
    float point_size;        // In pixels. Default: 2.
    // What the picture is of, in world space. It sets the reach of both effects, and what lies far outside it casts no
    // shadow. Default: the items' bounds, which are costly to find in each frame.
    ingot_box focus;
} ingot_gl_look;

// ingot_gl_draw with a look, which may be NULL. Each of the two effects draws the scene's depth once more, into
// textures that the context keeps: 20 bytes for each pixel of the viewport, and up to 4 MiB.
INGOT_API bool ingot_gl_draw_with_look(ingot_gl *gl, const ingot_gl_item *items, uint32_t item_count,
                                       const ingot_gl_view *view, const ingot_gl_look *look, ingot_error *error);

// Draws the joints of the skins in use, and the bones between them, over whatever is there. A model that places no mesh
// shows all its skins, or without any the nodes of its scene.
INGOT_API bool ingot_gl_draw_skeleton(ingot_gl *gl, const ingot_pose *pose, const ingot_gl_view *view,
                                      ingot_error *error);

// A perspective camera that stays upright. These four calls use no OpenGL, and are safe on any thread.
typedef struct ingot_gl_camera {
    ingot_vec3 eye, target;
    float yfov;  // Radians.
    ingot_space space;
} ingot_gl_camera;

// Moves the camera so that `bounds` fills a picture of this width over height. It keeps its direction; where its eye
// is its target, it looks from the front, a little from the right and from above.
INGOT_API void ingot_gl_camera_frame(ingot_gl_camera *camera, ingot_box bounds, float aspect_ratio);
// Swings the eye about the target, to the right and upwards, in radians, and multiplies its distance.
INGOT_API void ingot_gl_camera_orbit(ingot_gl_camera *camera, float right, float up, float distance_factor);
// Slides the eye and the target, in heights of the picture.
INGOT_API void ingot_gl_camera_pan(ingot_gl_camera *camera, float right, float up);
// Sets a view's matrices and space, with clip planes that hold `bounds`.
INGOT_API void ingot_gl_view_from_camera(ingot_gl_view *view, const ingot_gl_camera *camera, ingot_box bounds,
                                         float aspect_ratio);

// What a picture is of, and a camera that fills the picture with it, as `ingot render` chooses them. These four calls
// use no OpenGL either.
typedef struct ingot_gl_framing {
    ingot_gl_camera camera;  // Its space is the first model's, turned about for an avatar of VRM 0, which faces back.
    ingot_box subject;       // The scene without its backdrops, which are sky domes and vast ground planes.
    ingot_box scene;
    uint64_t point_count;  // Of the primitives that are points.
    bool has_backdrop;
} ingot_gl_framing;

// Zero, or a NULL pointer to the whole, means the default.
typedef struct ingot_gl_framing_options {
    ingot_allocator allocator;
    float yfov;          // Radians. Default: 35 degrees.
    float aspect_ratio;  // Width over height. Default: 1.
    ingot_vec3 heading;  // From the subject to the eye. Default: from the front, a little from the right and above.
    bool turntable;      // The subject stays in the picture while the camera orbits it.
    bool plain;          // Frames the whole scene's box, and places no vertex.
} ingot_gl_framing_options;

// Fits the camera to the subject's posed vertices. There is at least one pose, and all are up to date.
INGOT_API bool ingot_gl_frame_subject(ingot_gl_framing *framing, const ingot_pose *const *poses, uint32_t pose_count,
                                      const ingot_gl_framing_options *options, ingot_error *error);
// As ingot_gl_view_from_camera, but however vast the scene is, the near plane stays before the camera's target. Set the
// view's pass first.
INGOT_API void ingot_gl_view_from_framing(ingot_gl_view *view, const ingot_gl_framing *framing, float aspect_ratio);
// Shadows and ambient occlusion for the subject, and points that are large enough in a picture of this size.
INGOT_API ingot_gl_look ingot_gl_look_from_framing(const ingot_gl_framing *framing, uint32_t width, uint32_t height);
// A model with joints or a tree of nodes, and no mesh. Its joints are framed, for ingot_gl_draw_skeleton.
INGOT_API bool ingot_gl_is_bare_skeleton(const ingot_model *model);

// A framebuffer off the screen. These calls also change the framebuffer bindings.
typedef struct ingot_gl_target ingot_gl_target;

// `samples` anti-aliases, and is lowered to what the device has. For ingot_gl_target_free; NULL on failure.
INGOT_API ingot_gl_target *ingot_gl_target_create(ingot_gl *gl, uint32_t width, uint32_t height, uint32_t samples,
                                                  ingot_error *error);
INGOT_API void ingot_gl_target_free(ingot_gl_target *target);
// Binds it, sets the viewport and clears it to an sRGB colour with straight alpha.
INGOT_API void ingot_gl_target_begin(ingot_gl_target *target, ingot_vec4 background);
// Writes width * height pixels of 8-bit RGBA with straight alpha, from the top row down.
INGOT_API bool ingot_gl_target_read(ingot_gl_target *target, uint8_t *rgba, ingot_error *error);
// Writes the depth buffer likewise: 0 at the near plane, and 1 at the far one or where nothing was drawn. The target
// must have one sample.
INGOT_API bool ingot_gl_target_read_depth(ingot_gl_target *target, float *depths, ingot_error *error);
// Copies it to the window's framebuffer, which must not be multisampled.
INGOT_API void ingot_gl_target_present(ingot_gl_target *target);

// A progressive path tracer for one scene and one view.
typedef struct ingot_gl_tracer ingot_gl_tracer;

typedef struct ingot_gl_trace_options {
    ingot_gl_view view;  // Its pass must be INGOT_GL_PASS_SHADED.
    uint32_t width, height;
    ingot_decode_options decode;  // As for ingot_gl_upload. A memory limit also bounds the tracer's tables and atlas.
} ingot_gl_trace_options;

// `poses` has one for each of the scene's parts, and supplies that model's images and lights: to move a model with its
// lights, give the root matrix to ingot_pose_update. Neither is needed once this returns. The result is for
// ingot_gl_tracer_free; NULL on failure.
INGOT_API ingot_gl_tracer *ingot_gl_tracer_create(ingot_gl *gl, const ingot_flat_scene *scene,
                                                  const ingot_pose *const *poses, const ingot_gl_trace_options *options,
                                                  ingot_error *error);
INGOT_API void ingot_gl_tracer_free(ingot_gl_tracer *tracer);
// Why one of the flat scene's images was left out, or NULL if it was not. It belongs to the tracer.
INGOT_API const char *ingot_gl_tracer_image_failure(const ingot_gl_tracer *tracer, uint32_t image);

// Adds samples to each pixel, in dispatches sized to take a small part of a second. The picture depends only on how
// many there are in all. `progress` may be NULL; after a cancellation or a failure, only free the tracer.
INGOT_API bool ingot_gl_trace(ingot_gl_tracer *tracer, uint32_t samples, const ingot_progress *progress,
                              ingot_error *error);
// Blends the picture so far, tone-mapped, over the bound framebuffer, filling the viewport.
INGOT_API bool ingot_gl_tracer_draw(ingot_gl_tracer *tracer, ingot_error *error);
// Writes the picture so far, from the top row down, as linear radiance premultiplied by its coverage, which is in `w`.
INGOT_API bool ingot_gl_tracer_read(ingot_gl_tracer *tracer, ingot_vec4 *radiance, ingot_error *error);

#ifdef __cplusplus
}
#endif
#endif
