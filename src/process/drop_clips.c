// The step `drop_clips`: for a character whose clips are held elsewhere, or a prop that is not to move.
#include "process/remap.h"
#include "process/stale_extensions.h"
#include "process/steps.h"

bool ingot__drop_clips(model_builder *builder) {
    uint32_t count = builder->model->clip_count;
    if (count == 0) return true;
    NOTE(&builder->report, REPORT_CLIPS_DROPPED, AT_POINTER("/animations"), count);
    model_lists lists;
    ingot__model_lists_start(&lists, builder);
    bool *is_kept[LIST_COUNT] = {NULL};
    is_kept[LIST_CLIPS] = NEW_ZEROED(&builder->work->scratch, bool, count);
    return is_kept[LIST_CLIPS] && ingot__keep_objects(&lists, is_kept) && ingot__drop_extensions_about_clips(builder);
}
