// Looks for the author and the licence in VRM's meta, in the asset's XMP packet and in asset.extras.
#include "credits.h"

#include <string.h>

#include "ingot/extras.h"

enum {
    MOST_NAMES = 32
};

typedef enum source {
    VRM_1,
    VRM_0,
    XMP,
    EXTRAS,
    SOURCE_COUNT
} source;

typedef struct place {
    source within;
    const char *key;
} place;

// In each list, the first that has any text wins.
static const place author_places[] = {{VRM_1, "authors"},  {VRM_0, "author"},   {XMP, "dc:creator"}, {EXTRAS, "author"},
                                      {EXTRAS, "authors"}, {EXTRAS, "creator"}, {EXTRAS, "artist"}};
static const place license_places[] = {{VRM_1, "licenseUrl"},
                                       {VRM_0, "licenseName"},
                                       {VRM_0, "otherLicenseUrl"},
                                       {XMP, "model3d:spdxLicense"},
                                       {XMP, "cc:license"},
                                       {XMP, "xmpRights:UsageTerms"},
                                       {XMP, "xmpRights:WebStatement"},
                                       {XMP, "dc:rights"},
                                       {EXTRAS, "license"},
                                       {EXTRAS, "licence"}};

// A packet that only a mesh or an image refers to does not speak for the whole file.
static ingot_json find_packet(const ingot_model *model, const char *extension) {
    ingot_json reference = ingot_json_member(ingot_extras_find(model->asset.extensions, ""), extension);
    int64_t index;
    if (!ingot_json_read_integer(ingot_json_member(reference, "packet"), &index) || index < 0 || index > UINT32_MAX)
        return (ingot_json){0};
    ingot_json list = ingot_json_member(ingot_extras_find(model->extensions, ""), extension);
    return ingot_json_element(ingot_json_member(list, "packets"), (size_t)index);
}

// JSON-LD wraps a list, a text in several languages and a link each in an object, and exporters do so with a person.
static ingot_json unwrap(ingot_json value) {
    static const char *const keys[] = {"rdf:_1", "@list", "@set", "@value", "@id", "name"};
    for (size_t i = 0; i < COUNT_OF(keys) && value.type == INGOT_JSON_OBJECT; i++) {
        ingot_json inner = ingot_json_member(value, keys[i]);
        if (inner.type != INGOT_JSON_ABSENT) value = inner;
    }
    return value;
}

static void append_text(char **text, ingot_json value) {
    if (value.type != INGOT_JSON_STRING || ingot_json_string_equals(value, "")) return;
    size_t length = strlen(*text);
    *text = cli_resize(*text, length + value.size + 2, 1);
    if (length) memcpy(*text + length, ", ", sizeof ", ");
    ingot_json_read_string(value, *text + (length ? length + 2 : 0), value.size);
}

static char *first_text(const ingot_json sources[SOURCE_COUNT], const place *places, size_t count) {
    char *text = cli_allocate(1, 1);
    for (size_t i = 0; i < count && !*text; i++) {
        ingot_json value = unwrap(ingot_json_member(sources[places[i].within], places[i].key));
        // VRM 0 names this licence where the real one is behind otherLicenseUrl.
        if (places[i].within == VRM_0 && ingot_json_string_equals(value, "Other")) continue;
        append_text(&text, value);
        if (value.type != INGOT_JSON_ARRAY) continue;
        for (ingot_json_iterator each = ingot_json_iterate(value); ingot_json_next(&each);) {
            if (each.index < MOST_NAMES) append_text(&text, unwrap(each.value));
            if (each.index == MOST_NAMES) {
                char *longer = cli_format("%s and %zu more", text, ingot_json_count(value) - MOST_NAMES);
                free(text);
                text = longer;
            }
        }
    }
    return text;
}

model_credits find_credits(const ingot_model *model) {
    ingot_json sources[SOURCE_COUNT] = {{0}};
    sources[VRM_1] = ingot_extras_find(model->extensions, "/VRMC_vrm/meta");
    sources[VRM_0] = ingot_extras_find(model->extensions, "/VRM/meta");
    sources[XMP] = find_packet(model, "KHR_xmp_json_ld");
    if (sources[XMP].type == INGOT_JSON_ABSENT) sources[XMP] = find_packet(model, "KHR_xmp");
    sources[EXTRAS] = ingot_extras_find(model->asset.extras, "");
    return (model_credits){first_text(sources, author_places, COUNT_OF(author_places)),
                           first_text(sources, license_places, COUNT_OF(license_places))};
}

void free_credits(model_credits *credits) {
    free(credits->author);
    free(credits->license);
}
