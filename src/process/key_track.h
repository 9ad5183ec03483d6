// One channel while its keys are rounded and thinned out. Any loss can be undone, a little at a time.
#ifndef INGOT_PROCESS_KEY_TRACK_H
#define INGOT_PROCESS_KEY_TRACK_H

#include "base/job.h"
#include "ingot/model.h"

typedef struct key_track {
    ingot_channel source;
    const float *values;  // The source's, or a rounded copy.
    const float *rest;    // If not NULL, the whole channel is dropped, and this value stands for it.
    // The keys that are kept, linked both ways from key 0 to INGOT_NONE. NULL where all are.
    uint32_t *next, *previous;
    uint32_t kept_cursor, source_cursor;
    bool is_constant;  // All the source's values are the same. Thinning finds that out, to make sampling quick.
    double lever;      // How far its limb moves for each unit of difference in its value.
} key_track;

// For lengths and scales the distance, for rotations about the angle, and else the largest difference of a component.
double ingot__key_difference(const ingot_channel *channel, const float *a, const float *b);

// Rounds the values so that none differs by much more than `allowed`, if a compact form can do that.
bool ingot__round_track(job *work, key_track *track, double allowed);

// Drops the keys without which no value differs by more than `allowed`. A channel that hardly moves keeps one key, or
// none if it holds `rest`, which may be NULL.
bool ingot__thin_track(job *work, key_track *track, double allowed, const float *rest);

// The value at a time, before and after. Only for translations, rotations and scales.
void ingot__sample_track(key_track *track, float time, float *before, float *after);

// The largest difference at any of the source's keys. Uses the job's workspace. Negative on failure.
double ingot__track_error(job *work, key_track *track);

// Whether the source has a key next to that time which is not kept.
bool ingot__track_lacks_keys(key_track *track, float time);
// Takes those keys back, or the channel if it was dropped. Returns the time after which the curve has changed.
float ingot__restore_keys(key_track *track, float time);

// The channel as it is now. Arrays that are not the source's are in scratch memory.
bool ingot__finish_track(job *work, const key_track *track, ingot_channel *channel);

#endif
