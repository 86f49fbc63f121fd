// These tests call OpenCL in their own process, with libclshim.so in the loader's place.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "core/api/opencl.hpp"

namespace clshim::test {

// A context and an in-order queue on the default profile. It releases what the test gives to own(),
// and fails the test on any error or warning that the test did not expect.
class MockTest : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    // Since the last call of either, exactly one error or warning was printed: of this rule, with
    // these parts in its text. Each test needs its own call site, as repeats are only counted.
    void expect_one_report(const std::string& rule, std::initializer_list<std::string> parts = {});
    void expect_no_reports();
    // What clshim printed since then, notes included.
    std::string take_reports();

    // NULL is fine.
    template <class Handle>
    Handle own(Handle handle) {
        if (handle != nullptr) releases_.emplace_back([handle] { return release(handle); });
        return handle;
    }
    // With defined contents, all zero.
    cl_mem new_buffer(std::size_t size, cl_mem_flags flags = CL_MEM_READ_WRITE);
    cl_command_queue new_queue(cl_command_queue_properties properties);
    cl_program new_program(const char* source);
    // The kernel named k.
    cl_kernel new_kernel(const char* source, const char* options = "");

    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;
    cl_int status = CL_SUCCESS;

private:
    static cl_int release(cl_device_id handle) { return clReleaseDevice(handle); }
    static cl_int release(cl_context handle) { return clReleaseContext(handle); }
    static cl_int release(cl_command_queue handle) { return clReleaseCommandQueue(handle); }
    static cl_int release(cl_mem handle) { return clReleaseMemObject(handle); }
    static cl_int release(cl_sampler handle) { return clReleaseSampler(handle); }
    static cl_int release(cl_program handle) { return clReleaseProgram(handle); }
    static cl_int release(cl_kernel handle) { return clReleaseKernel(handle); }
    static cl_int release(cl_event handle) { return clReleaseEvent(handle); }

    std::vector<std::function<cl_int()>> releases_;
};

} // namespace clshim::test
