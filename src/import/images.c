// Imports images, samplers and textures. An image's bytes are fetched and its header is probed, but it is not decoded.
// A missing or damaged image gets a status and a report, and does not fail the load.
#include "base/text.h"
#include "gltf/extensions.h"
#include "gltf/storage/storage.h"
#include "image/decoders.h"
#include "image/survey.h"
#include "import/importer.h"

static const char *const MEDIA_TYPES[] = {"", "image/png", "image/jpeg", "image/webp", "image/ktx2", "image/avif"};

// Returns true with no data if the image is missing.
static bool fetch_image(importer *import, ingot_image *image, fetched *bytes, uint32_t index) {
    const document *doc = import->doc;
    const doc_image *source = doc->images.at[index];
    report_builder *report = import->report;
    place where = AT("/images/#", index);
    if (source->view != INGOT_NONE) {
        const doc_view *view = doc->views.at[source->view];
        if (source->uri.text) NOTE(report, REPORT_PROPERTY_MISPLACED, AT("/images/#/uri", index));
        if (!source->media_type) NOTE(report, REPORT_PROPERTY_MISSING, AT("/images/#/mimeType", index));
        if (view->stride) NOTE(report, REPORT_VIEW_LAYOUT, AT("/bufferViews/#", source->view));
        // A truncated buffer means that the model itself is damaged, so that fails the load.
        if (!view->data && doc->buffers.at[view->buffer]->data)
            return ingot__refuse_view(import->work, doc, source->view);
        *bytes = (fetched){.data = view->data, .size = view->length, .cause = "is in a buffer that cannot be read"};
    } else if (source->uri.text) {
        if (!ingot__fetch(&import->files, bytes, source->uri, INGOT_NONE, AT("/images/#/uri", index))) return false;
        image->uri = ingot__utf8_repair(&import->work->result, bytes->uri, strlen(bytes->uri));
        if (!image->uri) return false;
    } else {
        *bytes = (fetched){.cause = "has neither a uri nor a bufferView"};
    }
    if (bytes->data) return true;
    report_code code = bytes->is_forbidden ? REPORT_IMAGE_OUTSIDE_ROOT : REPORT_IMAGE_MISSING;
    ingot__note_that(report, FINDING(code, where, .detail = *image->uri ? image->uri : NULL), "The image %s%.200s%s%s.",
                     *image->uri ? "\"" : "", image->uri, *image->uri ? "\" " : "", bytes->cause);
    return true;
}

static void check_media_type(report_builder *report, const ingot_image *image, const char *declared, place where) {
    if (strcmp(declared, MEDIA_TYPES[image->format]) == 0) return;
    ingot__note_that(report, FINDING(REPORT_MEDIA_TYPE, where, .detail = declared),
                     "The image is labelled \"%.40s\", but is %s.", declared, MEDIA_TYPES[image->format]);
}

static ingot_image_status judge_image(const importer *import, const ingot_image *image, const image_findings *found,
                                      uint32_t index) {
    const char *damage = found->damage;
    finding what = {.where = AT("/images/#", index), .detail = *image->uri ? image->uri : NULL};
    if (image->format == INGOT_IMAGE_FORMAT_UNKNOWN) {
        const char *foreign_format = ingot__describe_foreign_format(image->data, MIN(image->size, (size_t)HEAD_SIZE));
        what.code = REPORT_IMAGE_FORMAT_UNKNOWN;
        ingot__note_that(import->report, what, "The image counts as missing: it is %s.",
                         foreign_format ? foreign_format : "not PNG, JPEG, WebP, AVIF or KTX2");
        return INGOT_IMAGE_MISSING;
    }
    if (found->exceeded_flag) {
        what.code = REPORT_IMAGE_TOO_LARGE;
        ingot__note_that(import->report, what, IMAGE_TOO_LARGE_FORMAT, (unsigned)image->width, (unsigned)image->height,
                         found->exceeded_flag);
        return INGOT_IMAGE_TOO_LARGE;
    }
    what.code = REPORT_IMAGE_CUT_SHORT;
    if (found->lacks_end) ingot__note(import->report, what);
    if (!damage) return INGOT_IMAGE_OK;
    what.code = REPORT_IMAGE_BROKEN;
    ingot__note_that(import->report, what, "The image is damaged: %s.", damage);
    return INGOT_IMAGE_BROKEN;
}

static bool import_image(importer *import, image_survey *survey, ingot_image *image, uint32_t index) {
    const doc_image *source = import->doc->images.at[index];
    *image = (ingot_image){source->name, source->extras, source->extensions, .uri = "", .status = INGOT_IMAGE_SKIPPED};
    if (import->builder->options->skip_images) {
        return !source->uri.text ||
               (image->uri = ingot__file_uri(import->work, source->uri, AT("/images/#/uri", index)));
    }
    fetched bytes = {0};
    if (!fetch_image(import, image, &bytes, index)) return false;
    image->status = INGOT_IMAGE_MISSING;
    if (!bytes.data) return true;
    image->data = bytes.data;
    image->size = (size_t)bytes.size;
    image_findings found;
    if (!ingot__survey_image(import->work, survey, &found, image, &import->builder->limits,
                             import->files.from->total_size))
        return false;
    image->status = judge_image(import, image, &found, index);
    if (image->size == 0) image->data = NULL;
    if (image->format == INGOT_IMAGE_FORMAT_UNKNOWN) return true;
    if (source->media_type)
        check_media_type(import->report, image, source->media_type, AT("/images/#/mimeType", index));
    if (source->view == INGOT_NONE && !*image->uri)
        check_media_type(import->report, image, bytes.media_type, AT("/images/#/uri", index));
    if (image->format == INGOT_IMAGE_FORMAT_WEBP && !ingot__document_uses(import->doc, ID_EXT_texture_webp)) {
        NOTE(import->report, REPORT_EXTENSION_UNDECLARED, AT("/images/#", index), .detail = "EXT_texture_webp");
    }
    if (image->format == INGOT_IMAGE_FORMAT_AVIF && !ingot__document_uses(import->doc, ID_EXT_texture_avif)) {
        NOTE(import->report, REPORT_EXTENSION_UNDECLARED, AT("/images/#", index), .detail = "EXT_texture_avif");
    }
    return true;
}

static ingot_wrap known_wrap(report_builder *report, ingot_wrap wrap, place where) {
    if (wrap == INGOT_WRAP_REPEAT || wrap == INGOT_WRAP_CLAMP_TO_EDGE || wrap == INGOT_WRAP_MIRRORED_REPEAT)
        return wrap;
    NOTE(report, REPORT_VALUE_UNKNOWN, where);
    return INGOT_WRAP_REPEAT;
}

static ingot_filter known_filter(report_builder *report, ingot_filter filter, bool allows_mips, place where) {
    bool has_mips = filter >= INGOT_FILTER_NEAREST_MIPMAP_NEAREST && filter <= INGOT_FILTER_LINEAR_MIPMAP_LINEAR;
    if (filter == INGOT_FILTER_UNSPECIFIED || filter == INGOT_FILTER_NEAREST || filter == INGOT_FILTER_LINEAR ||
        (has_mips && allows_mips)) {
        return filter;
    }
    NOTE(report, REPORT_VALUE_UNKNOWN, where);
    return INGOT_FILTER_UNSPECIFIED;
}

static bool import_samplers(importer *import) {
    const document *doc = import->doc;
    ingot_sampler *samplers = NEW(&import->work->result, ingot_sampler, (uint64_t)doc->samplers.count + 1);
    if (!samplers) return false;
    for (uint32_t i = 0; i < doc->samplers.count; i++) {
        ingot_sampler *sampler = &samplers[i];
        *sampler = *doc->samplers.at[i];
        sampler->mag_filter = known_filter(import->report, sampler->mag_filter, false, AT("/samplers/#/magFilter", i));
        sampler->min_filter = known_filter(import->report, sampler->min_filter, true, AT("/samplers/#/minFilter", i));
        sampler->wrap_s = known_wrap(import->report, sampler->wrap_s, AT("/samplers/#/wrapS", i));
        sampler->wrap_t = known_wrap(import->report, sampler->wrap_t, AT("/samplers/#/wrapT", i));
    }
    // The default sampler, which import_textures counts in if a texture needs it.
    samplers[doc->samplers.count] =
        (ingot_sampler){"", "", "", .wrap_s = INGOT_WRAP_REPEAT, .wrap_t = INGOT_WRAP_REPEAT};
    import->model->samplers = samplers;
    import->model->sampler_count = doc->samplers.count;
    return true;
}

// The first usable image of a texture in order of preference. If none is usable, the first that it names.
static uint32_t preferred_image(const ingot_model *model, const ingot_texture *texture) {
    const uint32_t candidates[] = {INGOT_HAVE_AVIF ? texture->avif_image : INGOT_NONE,
                                   INGOT_HAVE_WEBP ? texture->webp_image : INGOT_NONE,
                                   texture->fallback_image,
                                   texture->webp_image,
                                   texture->ktx2_image,
                                   texture->avif_image};
    uint32_t first = INGOT_NONE;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (candidates[i] == INGOT_NONE) continue;
        if (model->images[candidates[i]].status == INGOT_IMAGE_OK) return candidates[i];
        if (first == INGOT_NONE) first = candidates[i];
    }
    return first;
}

static bool import_textures(importer *import) {
    const document *doc = import->doc;
    ingot_model *model = import->model;
    ingot_texture *textures = NEW(&import->work->result, ingot_texture, doc->textures.count);
    if (!textures) return false;
    for (uint32_t i = 0; i < doc->textures.count; i++) {
        textures[i] = *doc->textures.at[i];
        uint32_t image = textures[i].image = preferred_image(model, &textures[i]);
        if (!INGOT_HAVE_AVIF && image != INGOT_NONE && model->images[image].format == INGOT_IMAGE_FORMAT_AVIF) {
            ingot__note_that(import->report, FINDING(REPORT_IMAGE_UNDECODABLE, AT("/images/#", image)),
                             "The image is handed out as it is, but this build cannot decode AVIF; " HOW_TO_GET_AVIF
                             ".");
        }
        if (textures[i].sampler != INGOT_NONE) continue;
        textures[i].sampler = model->default_sampler = doc->samplers.count;
        model->sampler_count = doc->samplers.count + 1;
    }
    model->textures = textures;
    model->texture_count = doc->textures.count;
    return true;
}

bool ingot__import_images(importer *import) {
    uint32_t count = import->doc->images.count;
    ingot_image *images = NEW(&import->work->result, ingot_image, count);
    if (!images) return false;
    image_survey survey = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!import_image(import, &survey, &images[i], i) || !job_pace(import->work, 500)) return false;
    }
    import->model->images = images;
    import->model->image_count = count;
    return import_samplers(import) && import_textures(import);
}
