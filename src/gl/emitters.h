// The table from which the tracer picks emissive triangles, each in proportion to the light that it gives.
#ifndef INGOT_GL_EMITTERS_H
#define INGOT_GL_EMITTERS_H

#include "gl/traced_scene.h"

// A distribution over the instances, and then one over the triangles of each emissive shape, which its instances share.
typedef struct emitters {
    list table;   // Of floats, in the job's scratch memory.
    float power;  // Area times radiance, summed over the scene.
} emitters;

// Also sets each staged instance's `emitter_table`. False after failing the call.
bool ingot__gl_find_emitters(job *work, emitters *found, const staged_scene *staged, const ingot_flat_scene *scene,
                             const atlas *images);

#endif
