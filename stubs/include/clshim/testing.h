/* The C API under <clshim/testing.hpp>. A program that includes this header and links libclshim.so
 * has the mock as its only OpenCL platform, from its first call on.
 *
 * Functions that return text give NULL on success, and otherwise the reason, which lasts until the
 * next failure. What a callback is given lasts until it returns. No callback may throw. */
#ifndef CLSHIM_TESTING_H
#define CLSHIM_TESTING_H

/* NOLINTBEGIN(modernize-*) */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The library looks for this, so that calls from static constructors find the mock too. */
extern char clshim_test_program __attribute__((weak));
#ifndef CLSHIM_INSIDE_LIBRARY
char clshim_test_program = 1; /* NOLINT(misc-definitions-in-headers) */
#endif

typedef enum clshim_argument_kind {
    CLSHIM_VALUE,
    CLSHIM_BUFFER, /* Or an SVM pointer. */
    CLSHIM_IMAGE,
    CLSHIM_LOCAL,
    CLSHIM_OTHER /* A sampler, a pipe or a queue. */
} clshim_argument_kind;

typedef struct clshim_argument {
    const char* name; /* As the kernel declares them. */
    const char* type_name;
    clshim_argument_kind kind;
    int writable;
    void* data; /* NULL for local memory; and once the launch has run, for all but values. */
    size_t size;
    size_t element_size; /* From here on, of an image. Unused dimensions are 1. */
    size_t extent[3];
    size_t row_pitch;
    size_t slice_pitch;
} clshim_argument;

typedef struct clshim_launch {
    const char* kernel;
    const char* device; /* Such as "device#1". */
    unsigned work_dim;
    size_t global_offset[3];
    size_t global_size[3];
    size_t local_size[3]; /* Zeros if the program left it to the device. */
    size_t num_arguments;
    const clshim_argument* arguments;
} clshim_launch;

/* Its text is that of clshim show --stable. */
typedef struct clshim_call {
    const char* name;
    int32_t status;
    const char* text;
    size_t num_arguments;
    const char* const* argument_names;
    const char* const* argument_texts;
} clshim_call;

typedef struct clshim_finding {
    const char* rule;
    const char* severity; /* "error", "warning" or "note". */
    const char* call;
    const char* text;
    size_t count;
} clshim_finding;

/* Returns 0, or a negative OpenCL error that fails the command. */
typedef int32_t (*clshim_stand_in)(const clshim_launch* launch, void* user_data);

/* Starts a test, with new platforms, names from 1, and nothing recorded. One runs at a time. */
const char* clshim_test_begin(void);
/* Drops its stand-ins and faults. Objects that are left stay usable, and are nobody's leaks. */
void clshim_test_end(void);

/* Each is a value of --device. It must come before the test's first OpenCL call. */
const char* clshim_test_use_devices(const char* const* profiles, size_t count);
/* For every kernel of that name. NULL takes a stand-in away. */
const char* clshim_test_stand_in(const char* kernel, clshim_stand_in function, void* user_data);
/* A value of --fail. Occurrences count from now. */
const char* clshim_test_fail(const char* fault);

/* These visit what the test has done so far, in order. */
const char* clshim_test_calls(void (*visit)(const clshim_call*, void*), void* user_data);
const char* clshim_test_launches(void (*visit)(const clshim_launch*, void*), void* user_data);
const char* clshim_test_findings(void (*visit)(const clshim_finding*, void*), void* user_data);
/* One for each call site whose objects have not all been released. */
const char* clshim_test_leaks(void (*visit)(const clshim_finding*, void*), void* user_data);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
