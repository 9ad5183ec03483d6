// bench_resident COPIES FILE: keeps that many copies of a model open, and prints the bytes of resident memory and of
// address space that each added to the process. It needs Linux's /proc.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "ingot/ingot.h"

typedef struct footprint {
    double address_space, resident;
} footprint;

static bool measure(footprint *bytes) {
    char line[256], *end;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file) return false;
    bool is_read = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    if (!is_read) return false;
    double page_size = (double)sysconf(_SC_PAGESIZE);
    bytes->address_space = page_size * strtod(line, &end);
    bytes->resident = page_size * strtod(end, NULL);
    return true;
}

int main(int argc, char **argv) {
    long copies = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    footprint before, after;
    if (copies < 1 || !measure(&before)) {
        fputs("usage, on Linux: bench_resident COPIES FILE\n", stderr);
        return EXIT_FAILURE;
    }
    for (long i = 0; i < copies; i++) {
        ingot_error error;
        if (ingot_load_file(argv[2], NULL, &error)) continue;
        fprintf(stderr, "%s: %s\n", argv[2], error.message);
        return EXIT_FAILURE;
    }
    if (!measure(&after)) return EXIT_FAILURE;
    printf("%.0f %.0f\n", (after.resident - before.resident) / (double)copies,
           (after.address_space - before.address_space) / (double)copies);
    return EXIT_SUCCESS;
}
