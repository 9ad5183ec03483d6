// A probe may walk all of an image's bytes. So images with the same bytes share one, and those that overlap in part,
// which no exporter writes, may not add up to much more than the input.
#include "image/survey.h"

#include "base/checked.h"
#include "image/probe.h"

enum {
    FREE_OVERLAP = 64 << 20
};

typedef struct known_probe {
    ingot_image image;
    image_findings found;
} known_probe;

static const known_probe *probe_once(job *work, image_survey *survey, const ingot_image *image, uint64_t input_size) {
    uint64_t key[] = {(uintptr_t)image->data, image->size};
    bool is_new = false;
    known_probe *known = KEYED_ITEM(&work->scratch, &survey->probes, known_probe, key, sizeof key, &is_new);
    if (!known || !is_new) return known;
    survey->probed_size += image->size;
    if (survey->probed_size > saturating_add(input_size, FREE_OVERLAP)) {
        ingot__error_set(work->error, INGOT_ERROR_LIMIT, AT_POINTER("/images"),
                         "over the limit on overlapping images: their bytes add up to over %d MiB more than the input; "
                         "give each image bytes of its own, or use --skip-images",
                         FREE_OVERLAP >> 20);
        return NULL;
    }
    known->image = *image;
    known->found.damage = ingot__image_probe(&known->image);
    known->found.lacks_end = !known->found.damage && ingot__image_lacks_end(&known->image);
    return job_pace(work, image->size) ? known : NULL;
}

bool ingot__survey_image(job *work, image_survey *survey, image_findings *found, ingot_image *image,
                         const ingot_limits *limits, uint64_t input_size) {
    const known_probe *known = probe_once(work, survey, image, input_size);
    if (!known) return false;
    image->format = known->image.format;
    image->width = known->image.width;
    image->height = known->image.height;
    image->bit_depth = known->image.bit_depth;
    image->has_alpha = known->image.has_alpha;
    *found = known->found;

    uint64_t pixels = (uint64_t)image->width * image->height;
    if (pixels > limits->image_pixels) {
        found->exceeded_flag = "--max-image-pixels";
    } else if (!found->damage && saturating_add(survey->pixel_count, pixels) > limits->total_image_pixels) {
        found->exceeded_flag = "--max-total-image-pixels";
    } else if (!found->damage) {
        survey->pixel_count = saturating_add(survey->pixel_count, pixels);
    }
    return true;
}
