#include "contender.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAX_RUNS = 1000
};

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static bool answer_time(const contender *loader, const char *request) {
    char *path;
    unsigned long runs = strtoul(request, &path, 10);
    if (runs > MAX_RUNS || *path++ != ' ') return false;
    double times[MAX_RUNS];
    for (unsigned long i = 0; i < runs; i++) {
        double start = milliseconds();
        void *result = loader->load(path);
        times[i] = milliseconds() - start;
        if (!result) return false;
        loader->release(result);
    }
    printf("ok");
    for (unsigned long i = 0; i < runs; i++) printf(" %.6f", times[i]);
    return true;
}

static bool answer_sum(const contender *loader, const char *path) {
    if (!loader->sum) return printf("ok") > 0;
    void *result = loader->load(path);
    if (!result) return false;
    checksum total = {0};
    loader->sum(&total, result);
    loader->release(result);
    printf("ok %.12g %.12g %.12g %.12g %.12g %.12g %.12g %.12g", total.worlds, total.corners, total.vertices,
           total.morphs, total.keys, total.binds, total.tangents, total.pixels);
    return true;
}

int serve(const contender *loader) {
    char line[8192];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        bool is_answered = strncmp(line, "time ", 5) == 0
                               ? answer_time(loader, line + 5)
                               : strncmp(line, "sum ", 4) == 0 && answer_sum(loader, line + 4);
        puts(is_answered ? "" : "refused");
        if (fflush(stdout) != 0) return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

bool has_argument(char **argv, const char *argument) {
    while (*++argv)
        if (strcmp(*argv, argument) == 0) return true;
    return false;
}

double sum_floats(const float *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += fabsf(values[i]);
    return sum;
}

double sum_corners(const float *values, size_t width, const uint32_t *indices, size_t index_count) {
    double sum = 0;
    for (size_t i = 0; i < index_count; i++) sum += sum_floats(values + width * (indices ? indices[i] : i), width);
    return sum;
}
