// Stands in for the folders below this one in a build without INGOT_WITH_XNA. Every call is there, so that programs and
// bindings link with any build, and fails as unsupported.
#include "formats/xna/cnj/read.h"
#include "ingot/xna.h"

#if !INGOT_HAVE_XNA

static bool refuse_cnj(ingot_error *error) {
    return ingot__error_set(
        error, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
        "this build neither reads nor writes CNJ, and writes no CNB or XNB; build ingot with -DINGOT_WITH_XNA=ON");
}

bool ingot__read_cnj(model_builder *builder, sources *from, const char *text, size_t size) {
    (void)from, (void)text, (void)size;
    return refuse_cnj(builder->work->error);
}

const ingot_cnj *ingot_cnj_convert(const ingot_model *model, const char *name, const ingot_cnj_options *options,
                                   ingot_error *error) {
    (void)model, (void)name, (void)options;
    refuse_cnj(error);
    return NULL;
}

const ingot_cnj *ingot_cnb_convert(const ingot_model *model, const char *name, const ingot_cnj_options *options,
                                   ingot_error *error) {
    return ingot_cnj_convert(model, name, options, error);
}

const ingot_cnj *ingot_xnb_convert(const ingot_model *model, const char *name, const ingot_xnb_options *options,
                                   ingot_error *error) {
    (void)options;
    return ingot_cnj_convert(model, name, NULL, error);
}

bool ingot_cnj_save(const ingot_cnj *cnj, const char *folder, const ingot_host *host, ingot_error *error) {
    (void)cnj, (void)folder, (void)host;
    return refuse_cnj(error);
}

void ingot_cnj_free(const ingot_cnj *cnj) {
    (void)cnj;
}

const ingot_report_code_info *ingot_cnj_code_at(uint32_t index) {
    (void)index;
    return NULL;
}

#endif
