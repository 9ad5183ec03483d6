// Transcodes one KTX2 file on one thread, for scripts/compare_basis.mjs.
//
//     bench_transcode FILE FORMAT RUNS [OUT]
//
// FORMAT is the number of an ingot_gpu_format. Prints the least time of the runs in milliseconds, and writes the levels
// to OUT without padding.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "ingot/texture.h"

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void require(bool holds, const char *message) {
    if (holds) return;
    fprintf(stderr, "bench_transcode: %s\n", message);
    exit(1);
}

static void *read_whole_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "cannot open the file");
    *size = (size_t)ftell(file);
    rewind(file);
    void *data = malloc(*size);
    require(data && fread(data, 1, *size, file) == *size && fclose(file) == 0, "cannot read the file");
    return data;
}

static void write_levels(const char *path, const ingot_gpu_texture *texture) {
    FILE *file = fopen(path, "wb");
    require(file, "cannot create the output");
    for (uint32_t i = 0; i < texture->level_count; i++)
        fwrite(texture->levels[i].data, 1, texture->levels[i].size, file);
    require(!ferror(file) && fclose(file) == 0, "cannot write the output");
}

int main(int argc, char **argv) {
    require(argc == 4 || argc == 5, "usage: bench_transcode FILE FORMAT RUNS [OUT]");
    size_t size;
    void *data = read_whole_file(argv[1], &size);
    uint32_t format = (uint32_t)strtoul(argv[2], NULL, 0);
    ingot_decode_options options = {.host.thread_count = 1};
    ingot_image image;
    ingot_gpu_texture texture;
    ingot_error error;
    require(ingot_image_from_memory(&image, data, size, &error), error.message);
    require(ingot_transcode_image(&texture, NULL, 0, &image, format, &options, &error), error.message);
    require(texture.format == format, "the image cannot become that format");
    void *memory = malloc(texture.size);
    require(memory, "out of memory");
    double least = 1e30;
    for (long runs = strtol(argv[3], NULL, 10); runs > 0; runs--) {
        double start = milliseconds();
        require(ingot_transcode_image(&texture, memory, texture.size, &image, format, &options, &error), error.message);
        double time = milliseconds() - start;
        if (time < least) least = time;
    }
    printf("%.4f\n", least);
    if (argc == 5) write_levels(argv[4], &texture);
    free(memory);
    free(data);
    return 0;
}
