// Takes members out of the JSON text of an object.
#ifndef INGOT_JSON_MEMBERS_H
#define INGOT_JSON_MEMBERS_H

#include "base/job.h"
#include "ingot/extras.h"

// Says whether the iterator's present member stays. False on failure.
typedef bool (*member_filter)(void *context, const ingot_json_iterator *member, bool *is_kept);

// If the filter drops any member, `*object` becomes a new text in the job's result: empty if none is left.
bool ingot__filter_members(job *work, const char **object, member_filter filter, void *context);

#endif
