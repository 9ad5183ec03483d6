// What a picture is of, and the camera that fills the picture with it.
#ifndef INGOT_CLI_GL_FRAMING_H
#define INGOT_CLI_GL_FRAMING_H

#include "cli.h"
#include "ingot/gl.h"

enum {
    MOST_BACKDROPS = 8
};

// One primitive of one instance of one of the poses.
typedef struct scene_part {
    uint32_t pose, instance;
    const ingot_primitive *primitive;
    ingot_box bounds;
    double size;  // The diagonal of those.
} scene_part;

// A scene without its backdrops, which are sky domes and vast ground planes.
typedef struct subject {
    const ingot_pose *const *poses;  // Borrowed.
    uint32_t pose_count;
    ingot_box bounds, scene_bounds;  // The second is with the backdrops.
    scene_part backdrops[MOST_BACKDROPS];
    uint32_t backdrop_count;
    bool is_box;  // Only its box is framed, not its vertices.
} subject;

// The whole scene, as a box.
subject plain_subject(const ingot_pose *const *poses, uint32_t count);
subject find_subject(const ingot_pose *const *poses, uint32_t count);

// Far wider than high, like a map or a tile.
bool is_flat(const subject *shown);

// A model with joints or a tree of nodes, and no mesh. Its joints then stand for its vertices.
bool is_bare_skeleton(const ingot_model *model);

// The model's space, turned about where its front is not glTF's. Both the camera and the studio's lights go by it.
ingot_space facing_space(const ingot_model *model);

// As ingot_gl_camera_frame. With `is_turntable`, the subject stays in the picture all the way round.
void frame_subject(ingot_gl_camera *camera, const subject *shown, float aspect_ratio, bool is_turntable);

#endif
