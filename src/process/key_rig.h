// Holds the error of a clip's keys within a distance in the world, where it shows: at the ends of the limbs.
#ifndef INGOT_PROCESS_KEY_RIG_H
#define INGOT_PROCESS_KEY_RIG_H

#include "process/key_track.h"
#include "process/limbs.h"

// A subtree that a clip moves, below nodes that it does not.
typedef struct key_rig {
    const ingot_model *model;
    const limb *limbs;
    key_track **tracks;  // Its translations, rotations and scales, by ascending node. The first is of its root.
    size_t track_count;
    double tolerance;
    float *times;  // Of all their keys, ascending. NULL if posing the rig at them all would take too long.
    size_t time_count;
} key_rig;

// Sets the times. Call it before the tracks are changed.
bool ingot__collect_rig_times(job *work, key_rig *rig);

// Takes losses back from the tracks until the rig is within its tolerance at all its times, and gives the largest
// distance that is left. Without times it changes nothing, and gives a bound.
bool ingot__fit_rig(job *work, const key_rig *rig, double *error);

#endif
