// Comes before each source in a build with clang-cl.cmake. It takes back what mingw-w64's headers do that Microsoft's
// do not, so that the sources meet the compiler as they would in Visual Studio.
#pragma clang system_header

#include <_mingw.h>

#undef __forceinline

// In place of <setjmp.h>: this compiler knows _setjmp, with one parameter.
#define _INC_SETJMP
typedef struct __declspec(align(16)) jump_state {
    char bytes[256];
} jmp_buf[1];
int _setjmp(jmp_buf);
__declspec(noreturn) void longjmp(jmp_buf, int);
#define setjmp _setjmp

// The compiler's own <intrin.h> has these.
#define __INTRINSIC_DEFINED___movsb
#define __INTRINSIC_DEFINED___movsd
#define __INTRINSIC_DEFINED___movsq
#define __INTRINSIC_DEFINED___movsw
#define __INTRINSIC_DEFINED___stosd
#define __INTRINSIC_DEFINED___stosq
#define __INTRINSIC_DEFINED___stosw
#define __INTRINSIC_DEFINED___cpuid
#define __INTRINSIC_DEFINED___cpuidex
#define __INTRINSIC_DEFINED___readmsr
