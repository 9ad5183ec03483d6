// How far nodes can stray, during a slice of a clip, from where they are at one moment of it.
#ifndef INGOT_POSE_MOTION_BOUNDS_H
#define INGOT_POSE_MOTION_BOUNDS_H

#include "ingot/pose.h"

// A point at distance r from a node's origin, in the node's space, strays by at most shift + r * bend in the world.
typedef struct motion_bound {
    double shift, bend;
    double norm;  // The most that the node's world matrix lengthens a vector at that one moment.
    // Its own channels: a distance, the sine of half an angle, and a difference of scales.
    double translation, rotation, scale;
} motion_bound;

// From `start` up to but without `end`; or the one moment, if they are equal.
typedef struct time_slice {
    float start, end;
} time_slice;

// Fills in an entry for each node. `pose` is the clip at some moment of the slice, up to date and without a root.
void ingot__bound_motion(motion_bound *motions, const ingot_pose *pose, const ingot_clip *clip, time_slice slice);

// The least and the greatest value that one component of a channel can take in a slice. Not for rotations.
void ingot__channel_range(double range[2], const ingot_channel *channel, uint32_t component, time_slice slice);

#endif
