// ingot dump: the whole model as JSON.
#include "cli.h"
#include "ingot/dump.h"

static int run(const cli_call *call) {
    const ingot_model *model = cli_load(call, call->operands[0]);
    if (!model) return CLI_FAILED;
    // The frame reports a failed write.
    bool written = ingot_dump_model(model, cli_stream_sink(stdout), NULL);
    ingot_free(model);
    return written ? CLI_DONE : CLI_FAILED;
}

const cli_command command_dump = {
    .name = "dump",
    .usage = "FILE",
    .summary = "Print the whole model as JSON",
    .description =
        "Prints every field of the model, with all vertices, keys and image bytes. The keys are the names of "
        "the fields in the C headers. A file and its artifact give the same text.",
    .examples = "ingot dump fox.glb | jq '.nodes[].name'",
    .min_operands = 1,
    .max_operands = 1,
    .imports = true,
    .processes = true,
    .run = run,
};
