// worker.h for Windows. A worker is this program started afresh with the same command line, from which it reads the
// same settings. It runs in a job object, which caps its memory and ends it with its parent. Its order and its result
// lie in shared memory, whose handle it finds in its environment.
#include <math.h>
#include <string.h>

#include "base/windows_path.h"
#include "worker.h"

#define ORDER_VARIABLE L"INGOT_WORKER_ORDER"

enum {
    PROCESS_SLACK = 32 << 20,  // What a process commits before it has done anything, and the heap's own.
    THREAD_SLACK = 2 << 20
};

typedef struct worker_order {
    char source[PATH_CAPACITY];
    ingot_output output;  // Its handle is the worker's own.
    uint32_t thread_count;
    bool has_result;
    worker_result result;
} worker_order;

uint64_t worker_machine_memory(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}

static worker_order *map_order(HANDLE section) {
    return MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, sizeof(worker_order));
}

void worker_take_over(compile_settings *settings) {
    wchar_t digits[32];
    DWORD length = GetEnvironmentVariableW(ORDER_VARIABLE, digits, sizeof digits / sizeof *digits);
    if (length == 0 || length >= sizeof digits / sizeof *digits) return;
    worker_order *order = map_order((HANDLE)(uintptr_t)wcstoul(digits, NULL, 16));
    if (!order) exit(cli_fail("the variable INGOT_WORKER_ORDER is for ingot's own use; unset it"));
    settings->load.host.thread_count = order->thread_count;
    worker_compile(&order->result, settings, order->source, &order->output);
    order->has_result = true;
    exit(CLI_DONE);
}

// The library keeps to the memory limit by itself, with a better message. The cap also holds the codecs to it.
static bool limit_job(HANDLE job, const compile_settings *settings) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    DWORD *flags = &limits.BasicLimitInformation.LimitFlags;
    *flags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    uint64_t cap = worker_memory_cap(settings);
    if (cap < SIZE_MAX / 2) {
        *flags |= JOB_OBJECT_LIMIT_PROCESS_MEMORY;
        limits.ProcessMemoryLimit =
            (SIZE_T)(cap + PROCESS_SLACK + (uint64_t)settings->load.host.thread_count * THREAD_SLACK);
    }
    return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

// Only this worker inherits its section.
static bool create_suspended(PROCESS_INFORMATION *process, HANDLE section) {
    wchar_t program[PATH_CAPACITY], digits[32];
    swprintf(digits, sizeof digits / sizeof *digits, L"%lx", (unsigned long)(uintptr_t)section);
    size_t size = wcslen(GetCommandLineW()) + 1;
    wchar_t *line = wmemcpy(cli_allocate(size, sizeof *line), GetCommandLineW(), size);
    STARTUPINFOW startup = {.cb = sizeof startup};
    bool is_created = GetModuleFileNameW(NULL, program, PATH_CAPACITY) &&
                      SetEnvironmentVariableW(ORDER_VARIABLE, digits) &&
                      SetHandleInformation(section, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
                      CreateProcessW(program, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, process);
    free(line);
    return is_created && SetHandleInformation(section, HANDLE_FLAG_INHERIT, 0);
}

static bool write_order(const worker *child, const compile_settings *settings, const char *source,
                        const ingot_output *output) {
    HANDLE file;
    if (!DuplicateHandle(GetCurrentProcess(), (HANDLE)output->handle, (HANDLE)child->process, &file, 0, FALSE,
                         DUPLICATE_SAME_ACCESS))
        return false;
    worker_order *order = map_order((HANDLE)child->channel);
    if (!order) return false;
    snprintf(order->source, sizeof order->source, "%s", source);
    order->output = *output;
    order->output.handle = (intptr_t)file;
    order->thread_count = settings->load.host.thread_count;
    return UnmapViewOfFile(order);
}

// Once this returns, the worker no longer has the output open.
static void end_process(const worker *child) {
    if (!child->process) return;
    TerminateProcess((HANDLE)child->process, CLI_FAILED);
    WaitForSingleObject((HANDLE)child->process, INFINITE);
}

static void close_handles(const worker *child) {
    const intptr_t handles[] = {child->process, child->channel, child->job};
    for (size_t i = 0; i < sizeof handles / sizeof *handles; i++) {
        if (handles[i]) CloseHandle((HANDLE)handles[i]);
    }
}

bool worker_start(worker *child, const compile_settings *settings, compile_unit *unit, ingot_output *output) {
    cli_flush();
    HANDLE job = CreateJobObjectW(NULL, NULL);
    HANDLE section = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof(worker_order), NULL);
    PROCESS_INFORMATION process = {0};
    bool is_created = job && section && limit_job(job, settings) && create_suspended(&process, section);
    *child = (worker){(intptr_t)process.hProcess, (intptr_t)section, (intptr_t)job,
                      .deadline = cli_seconds() + settings->seconds};
    bool is_started = is_created && AssignProcessToJobObject(job, process.hProcess) &&
                      write_order(child, settings, unit->source, output) && ResumeThread(process.hThread) != (DWORD)-1;
    if (!is_started) {
        worker_refuse_start(unit);
        end_process(child);
        close_handles(child);
    }
    if (process.hThread) CloseHandle(process.hThread);
    return is_started;
}

static bool has_exited(const worker *child) {
    return WaitForSingleObject((HANDLE)child->process, 0) == WAIT_OBJECT_0;
}

void worker_wait(worker *const *children, size_t count, double seconds) {
    HANDLE processes[MOST_RUNNING_WORKERS] = {0};
    for (size_t i = 0; i < count; i++) processes[i] = (HANDLE)children[i]->process;
    WaitForMultipleObjects((DWORD)count, processes, FALSE, (DWORD)ceil(1000 * seconds));
    for (size_t i = 0; i < count; i++) children[i]->has_ended = has_exited(children[i]);
}

bool worker_finish(worker *child, const compile_settings *settings, compile_unit *unit) {
    bool was_running = !has_exited(child);
    end_process(child);
    DWORD status = 0;
    GetExitCodeProcess((HANDLE)child->process, &status);
    worker_order *order = map_order((HANDLE)child->channel);
    close_handles(child);
    bool is_compiled = false;
    if (order && order->has_result) {
        is_compiled = worker_accept(&order->result, settings, unit);
    } else if (was_running) {
        worker_refuse_late(settings, unit);
    } else {
        char cause[64];
        snprintf(cause, sizeof cause, "ended with status 0x%lx and no result", status);
        worker_refuse_death(settings, unit, cause);
    }
    if (order) UnmapViewOfFile(order);
    return is_compiled;
}
