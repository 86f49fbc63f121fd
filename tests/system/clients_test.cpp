// With no option, clshim trace sees every kind of client, and each of its calls once.
#include <algorithm>

#include <gmock/gmock.h>

#include "core/drivers/loader_search.hpp"
#include "tests/support/trace.hpp"

namespace clshim::test {
namespace {

const std::string clients = SOURCE_DIR "/tests/programs/clients/";
const Words five_calls{"clGetPlatformIDs", "clGetPlatformInfo", "clGetDeviceIDs", "clCreateContext",
                       "clReleaseContext"};

class Client : public testing::Test {
protected:
    std::string traced(const Words& command, const Words& variables = {}) {
        const Outcome outcome =
            clshim(Words{"trace", "-o", scratch / "trace", "--"} + command, variables);
        EXPECT_EQ(outcome.exit_code, 0) << outcome;
        calls = calls_in(scratch / "trace");
        return outcome.out;
    }
    std::string bundled_loader() const {
        return scratch.write("app.libs/libOpenCL-1a2b3c4d.so.1",
                             contents(drivers::system_loader()));
    }

    Scratch scratch;
    std::vector<Json> calls;
};

TEST_F(Client, OpensTheLoaderByAnyName) {
    for (const std::string& loader :
         Words{"libOpenCL.so.1", "libOpenCL.so", drivers::system_loader(), bundled_loader()}) {
        EXPECT_EQ(traced({python, clients + "by_ctypes.py", loader}),
                  "Portable Computing Language\n");
        EXPECT_EQ(names_of(calls), five_calls) << loader;
    }
}

TEST_F(Client, BundlesALoaderThatIgnoresLayers) {
    traced({"env", "-u", "OPENCL_LAYERS", python, clients + "by_ctypes.py", bundled_loader()});
    // A loader answers clGetPlatformIDs itself.
    EXPECT_EQ(names_of(calls), Words(five_calls.begin() + 1, five_calls.end()));
}

TEST_F(Client, CSharp) {
    ASSERT_EQ(run({"mcs", "-out:" + scratch / "client.exe", clients + "by_pinvoke.cs"}).exit_code,
              0);
    EXPECT_EQ(traced({"mono", scratch / "client.exe"}), "Portable Computing Language\n");
    EXPECT_EQ(names_of(calls), five_calls);
    EXPECT_EQ(clshim({"mock", "--", "mono", scratch / "client.exe"}).out, "clshim\n");
}

TEST_F(Client, PyOpenCl) {
    EXPECT_EQ(traced({python, clients + "by_pyopencl.py"}), "[ 0  8 16 24]\n");
    EXPECT_EQ(calls_named(calls, "clEnqueueNDRangeKernel").size(), 3U);
    EXPECT_EQ(calls_named(calls, "clCreateBuffer").size(), 1U);
}

TEST_F(Client, OpenCv) {
    EXPECT_EQ(traced({python, clients + "by_opencv.py"}, {"OPENCV_OPENCL_DEVICE=:CPU:"}),
              "True 42\n");
    EXPECT_EQ(calls_named(calls, "clEnqueueNDRangeKernel").size(), 1U);
}

TEST_F(Client, ChildProcesses) {
    traced({"sh", "-c", R"(cd / && "$0" flush 1 && sh -c '"$0" flush 2' "$0")", program("rough")});
    const auto flushes = calls_named(calls, "clFlush");
    ASSERT_EQ(flushes.size(), 3U);
    EXPECT_NE(flushes[0]["pid"], flushes[1]["pid"]);
    EXPECT_EQ(flushes[1]["pid"], flushes[2]["pid"]);
}

TEST_F(Client, TheTraceHoldsArgumentsOutputsAndCallbacks) {
    traced({program("handles"), "queries"});
    EXPECT_EQ(calls_named(calls, "clCreateContextFromType")[0]["args"]["properties"],
              Json::parse(R"(["CL_CONTEXT_PLATFORM","platform#1",0])"));
    const Json image = calls_named(calls, "clCreateImage")[0];
    EXPECT_EQ(image["result"], "image#1");
    EXPECT_EQ(image["args"]["image_format"]["image_channel_order"], "CL_RGBA");
    EXPECT_EQ(image["args"]["image_desc"]["mem_object"], "buffer#1");
    EXPECT_EQ(calls_named(calls, "clGetEventInfo")[0]["args"]["param_value"], "queue#1");
    EXPECT_EQ(calls_named(calls, "clWaitForEvents")[0]["args"]["event_list"],
              Json::array({"event#1", "event#2"}));

    traced({program("handles"), "callbacks"});
    EXPECT_EQ(calls_named(calls, "clCreateProgramWithSource")[0]["args"]["strings"][0],
              "kernel void k(global int* out) { *out = 1; }");
    EXPECT_EQ(calls_named(calls, "clCompileProgram")[0]["args"]["options"], "-DA=1");
    EXPECT_EQ(calls_named(calls, "program_notify").at(1)["args"]["program"],
              calls_named(calls, "clLinkProgram")[0]["result"]);
    EXPECT_EQ(calls_named(calls, "event_notify").at(0)["args"]["event_command_status"],
              "CL_COMPLETE");
    EXPECT_EQ(calls_named(calls, "clGetEventInfo").size(), 1U) << "the call inside the callback";
    EXPECT_TRUE(std::ranges::is_sorted(
        calls, {}, [](const Json& call) { return call["start_ns"].get<long>(); }));
}

} // namespace
} // namespace clshim::test
