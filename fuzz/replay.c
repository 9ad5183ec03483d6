// In place of libFuzzer: runs a target once on each file of a folder.
#include <stdio.h>

#include "base/platform.h"
#include "fuzzing.h"

typedef struct replay {
    const char *folder;
    int count;
} replay;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size) {
    (void)data, (void)max_size;
    return size;
}

static void replay_file(void *context, const char *name) {
    replay *run = context;
    char path[PATH_CAPACITY];
    (void)snprintf(path, sizeof path, "%s/%s", run->folder, name);
    os_file file;
    if (ingot__os_open(&file, path) != OS_OK) return;
    uint8_t *data = malloc(MAX((size_t)file.size, 1));
    REQUIRE(data && ingot__os_read(&file, 0, data, (size_t)file.size));
    ingot__os_close(&file);
    (void)fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(data, (size_t)file.size);
    free(data);
    run->count++;
}

int main(int count, char **arguments) {
    REQUIRE(count == 2);
    replay run = {arguments[1], 0};
    REQUIRE(ingot__os_list_folder(run.folder, replay_file, &run) && run.count > 0);
    return 0;
}
