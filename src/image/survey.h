// Probes all the images of one model, at a cost that their number cannot multiply, and holds them to the limits.
#ifndef INGOT_IMAGE_SURVEY_H
#define INGOT_IMAGE_SURVEY_H

#include "base/job.h"
#include "base/table.h"
#include "ingot/ingot.h"

// All zero at first.
typedef struct image_survey {
    keyed_list probes;  // By the address and the size of the bytes.
    uint64_t probed_size, pixel_count;
} image_survey;

typedef struct image_findings {
    const char *damage;  // As from ingot__image_probe.
    bool lacks_end;
    const char *exceeded_flag;  // The flag of a limit on pixels that it is over, or NULL.
} image_findings;

// Fills in the image as ingot__image_probe does. `input_size` is that of the files read so far.
bool ingot__survey_image(job *work, image_survey *survey, image_findings *found, ingot_image *image,
                         const ingot_limits *limits, uint64_t input_size);

#define IMAGE_TOO_LARGE_FORMAT "The image has %u x %u pixels, and will not be decoded; raise the limit with %s."

#endif
