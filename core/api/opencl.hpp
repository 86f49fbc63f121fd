// The Khronos headers, with everything switched on that clshim has to describe.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_ENABLE_BETA_EXTENSIONS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#pragma GCC visibility push(default)
#include <CL/cl.h>
#include <CL/cl_egl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

// OpenCL 3.1. Most installed headers stop at 3.0, and the others declare the same.
// NOLINTNEXTLINE(readability-redundant-declaration)
extern "C" cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue command_queue,
                                                    cl_kernel kernel, cl_uint work_dim,
                                                    const size_t* global_work_offset,
                                                    const size_t* global_work_size,
                                                    size_t* suggested_local_work_size);
#pragma GCC visibility pop
