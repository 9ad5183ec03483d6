// system.h, the clock and interruptions for Windows. Arguments and paths go through the wide-character calls, and the
// console is switched to UTF-8, so the code page plays no part.
#include "system.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>

#include "base/windows_path.h"

#ifdef __MINGW32__
// The shell leaves *.glb to the program, and this has the C runtime expand it. MSVC links wsetargv.obj instead.
int _dowildcard = 1;
#endif

static UINT former_code_page;

static void restore_console(void) {
    fflush(stdout);
    if (former_code_page) SetConsoleOutputCP(former_code_page);
}

static char *to_utf8(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = cli_allocate((size_t)size + 1, 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

int wmain(int argc, wchar_t **argv);

int wmain(int argc, wchar_t **argv) {
    // The same bytes as on every other system: lines end in a line feed alone.
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0);
    UINT code_page = GetConsoleOutputCP();
    if (code_page != CP_UTF8 && (cli_is_terminal(stdout) || cli_is_terminal(stderr)) && SetConsoleOutputCP(CP_UTF8))
        former_code_page = code_page;
    atexit(restore_console);

    size_t count = argc > 0 ? (size_t)argc - 1 : 0;
    char **words = cli_allocate(count, sizeof *words);
    for (size_t i = 0; i < count; i++) words[i] = to_utf8(argv[i + 1]);
    return cli_main(words, count);
}

void cli_normalize_path(char *path) {
    while ((path = strchr(path, '\\'))) *path = '/';
}

// A console older than Windows 10 refuses the mode, and gets plain text.
bool cli_is_terminal(FILE *stream) {
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode, wanted = ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING;
    return GetConsoleMode(console, &mode) && ((mode & wanted) == wanted || SetConsoleMode(console, mode | wanted));
}

double cli_seconds(void) {
    static LARGE_INTEGER start;
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    if (!start.QuadPart) start = now;
    return (double)(now.QuadPart - start.QuadPart) / (double)frequency.QuadPart;
}

const char *cli_system_error(void) {
    static char *text;
    wchar_t wide[256];
    DWORD code = GetLastError();
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, code, 0, wide,
                                  sizeof wide / sizeof *wide, NULL);
    while (length && wcschr(L" .\r\n", wide[length - 1])) wide[--length] = 0;
    free(text);
    text = length ? to_utf8(wide) : cli_format("error %lu", code);
    return text;
}

static HANDLE open_attributes(const char *path, DWORD access, DWORD flags) {
    wchar_t wide[PATH_CAPACITY];
    if (!ingot__widen_path(wide, path) || is_device_path(wide)) return INVALID_HANDLE_VALUE;
    return CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
}

bool cli_get_status(cli_file_status *status, const char *path, bool follows_links) {
    HANDLE file = open_attributes(path, FILE_READ_ATTRIBUTES, follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE) return false;
    BY_HANDLE_FILE_INFORMATION info;
    bool is_known = GetFileInformationByHandle(file, &info);
    if (is_known) {
        bool is_link = !follows_links && is_link_handle(file);
        *status = (cli_file_status){info.dwVolumeSerialNumber, (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow,
                                    !is_link && (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY), is_link};
    }
    CloseHandle(file);
    return is_known;
}

FILE *cli_open(const char *path) {
    wchar_t wide[PATH_CAPACITY];
    return ingot__widen_path(wide, path) ? _wfopen(wide, L"rb") : NULL;
}

bool cli_touch(const char *path) {
    HANDLE file = open_attributes(path, FILE_WRITE_ATTRIBUTES, 0);
    if (file == INVALID_HANDLE_VALUE) return false;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    bool is_set = SetFileTime(file, NULL, NULL, &now);
    CloseHandle(file);
    return is_set;
}

bool cli_make_link(const char *link, const char *target) {
    (void)link, (void)target;
    return false;
}

// Its heap has neither setting.
void cli_keep_freed_memory(void) {
}

void cli_prefer_huge_pages(void) {
}

static volatile LONG is_interrupted;
static uint32_t deferrals;

// It runs on a thread of its own. When the console closes, returning ends the program, so it waits for the main thread.
static BOOL WINAPI note_interruption(DWORD event) {
    InterlockedExchange(&is_interrupted, 1);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

void cli_defer_interruptions(void) {
    if (deferrals++ == 0) SetConsoleCtrlHandler(note_interruption, TRUE);
}

bool cli_is_interrupted(void) {
    return is_interrupted != 0;
}

void cli_allow_interruptions(void) {
    if (--deferrals) return;
    cli_progress_clear();
    if (is_interrupted) {
        restore_console();
        TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
    }
    SetConsoleCtrlHandler(note_interruption, FALSE);
}
