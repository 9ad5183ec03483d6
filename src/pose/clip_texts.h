// For a copy of a clip that must outlive its source.
#ifndef INGOT_POSE_CLIP_TEXTS_H
#define INGOT_POSE_CLIP_TEXTS_H

#include "base/job.h"
#include "ingot/model.h"

// Moves its name, extras and extensions into the job's result.
static inline bool own_clip_texts(job *work, ingot_clip *clip) {
    const char **texts[] = {&clip->name, &clip->extras, &clip->extensions};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = **texts[i] ? ingot__arena_string(&work->result, *texts[i], strlen(*texts[i])) : "";
        if (!*texts[i]) return false;
    }
    return true;
}

#endif
