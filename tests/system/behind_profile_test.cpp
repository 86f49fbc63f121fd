// The program sees a profile's GPUs and is held to their limits, while PoCL runs its kernels.
#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class BehindProfile : public testing::Test {
protected:
    static Outcome on(const Words& devices, const Words& command) {
        Words options{"mock", "--driver", "pocl"};
        for (const std::string& device : devices) options = options + Words{"--device", device};
        Outcome outcome = clshim(options + Words{"--"} + command);
        EXPECT_EQ(outcome.exit_code, 0) << outcome;
        return outcome;
    }
    static Outcome on_h200(const Words& command) { return on({"nvidia-h200"}, command); }
    static Outcome on_three_gpus(const std::string& scenario) {
        return on({"intel-iris-xe", "nvidia-h200", "nvidia-h200"}, {client, scenario});
    }

    static inline const std::string client = program("several_gpus");
    Scratch scratch;
};

TEST_F(BehindProfile, OpenCvRunsItsKernelsAndAgreesWithItsCpu) {
    const Words script{python, SOURCE_DIR "/tests/programs/clients/opencv_on_gpu.py"};
    ASSERT_THAT(run(script).err, HasSubstr("OpenCV found no GPU"));
    // The second run takes its programs from OpenCV's cache.
    for (const std::string creation :
         {"clCreateProgramWithSource(", "clCreateProgramWithBinary("}) {
        const Outcome outcome = clshim(Words{"mock", "--device", "nvidia-h200", "--driver", "pocl",
                                             "--log", scratch / "log", "--"} +
                                           script,
                                       {"OPENCV_OPENCL_CACHE_DIR=" + scratch.path()});
        EXPECT_EQ(outcome.out, "NVIDIA H200\ngrey agrees\nblur agrees\ntranspose agrees\n");
        EXPECT_THAT(outcome.err, Not(HasSubstr("error")));
        const std::string log = contents(scratch / "log");
        EXPECT_GE(occurrences(log, "clEnqueueNDRangeKernel("), 3U);
        EXPECT_GE(occurrences(log, creation), 3U);
    }
}

TEST_F(BehindProfile, AProgramTakesNvidiasSecondGpu) {
    EXPECT_THAT(on_three_gpus("second-gpu").err,
                AllOf(Not(HasSubstr("error")), Not(HasSubstr("warning"))));
}

TEST_F(BehindProfile, EachDeviceHasABinaryAndADamagedOneIsRefused) { on_three_gpus("binaries"); }

TEST_F(BehindProfile, ProgramsLinkAndAFailedLinkHasALog) { on_three_gpus("linking"); }

TEST_F(BehindProfile, ADeviceNeverRunsAnotherDevicesBuild) {
    EXPECT_EQ(on_three_gpus("builds-for-each-gpu").out, "1 -45 1 1 1 2 3 2 ");
}

TEST_F(BehindProfile, ADeviceGetsABuildThatAnotherRefuses) {
    const std::string single = scratch.write(
        "single.profile",
        "clshim_profile = 1\nextends = nvidia-h200\nCL_DEVICE_EXTENSIONS -= cl_khr_fp64\n");
    EXPECT_EQ(on({single, "nvidia-h200"}, {client, "rebuilds-for-one-gpu"}).out, "2");
}

TEST_F(BehindProfile, MemoryRunsOutWhereTheProfilesDoes) {
    const std::string small = scratch.write(
        "small.profile",
        "clshim_profile = 1\nextends = generic-gpu\nCL_DEVICE_GLOBAL_MEM_SIZE = 64 MiB\n");
    EXPECT_THAT(on({small}, {program("device_memory"), "fill_the_device"}).err,
                HasSubstr("[out-of-memory]"));
}

TEST_F(BehindProfile, AWorkGroupThatOnlyPoclAcceptsIsRefusedAndExplained) {
    ASSERT_EQ(run({client, "group", "2048"}).out, "2048\n");
    const Outcome outcome = on_h200({client, "group", "2048"});
    EXPECT_THAT(outcome.out, testing::AnyOf("-54\n", "-55\n"));
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("error: clEnqueueNDRangeKernel"), HasSubstr("2048"),
                                   HasSubstr("1024"), HasSubstr("fix:")));
    EXPECT_EQ(on_h200({client, "group", "256"}).out, "256\n");
}

TEST_F(BehindProfile, AWorkGroupLeftToTheDeviceFitsTheProfile) {
    EXPECT_EQ(on_h200({client, "group", "0"}).out, "256\n");
}

TEST_F(BehindProfile, KernelsSeeTheProfilesMacrosAndTheirOwnLineNumbers) {
    const std::string source = "\xEF\xBB\xBF"
                               R"(kernel void k(global int* out) {
        *out = __LINE__;
#ifdef cl_khr_fp64
        *out += 10;
#endif
#ifdef cl_nv_pragma_unroll
        *out += 100;
#endif
    })";
    const std::string single = scratch.write(
        "single.profile",
        "clshim_profile = 1\nextends = generic-gpu\nCL_DEVICE_EXTENSIONS -= cl_khr_fp64\n");
    EXPECT_EQ(on_h200({client, "build", source}).out, "112\n");
    EXPECT_EQ(on({single}, {client, "build", source}).out, "2\n");
    EXPECT_THAT(
        on({single}, {client, "build", "kernel void k(global double* out) { *out = 1; }"}).out,
        AllOf(StartsWith("-11\n"), HasSubstr("cl_khr_fp64")));
}

TEST_F(BehindProfile, InlinePtxFailsTheBuildWithAReason) {
    for (const std::string keyword : {"asm", "__asm__"}) {
        const std::string source = "kernel void k(global int* out) { " + keyword +
                                   R"(("mov.u32 %0, %%laneid;" : "=r"(*out)); })";
        EXPECT_THAT(on_h200({client, "build", source}).out,
                    AllOf(StartsWith("-11\n"), HasSubstr("recorded results")));
    }
}

TEST_F(BehindProfile, OpenClC2BuildsWhereItDoesOnTheRealDevice) {
    for (const char* device : {"generic-gpu", "amd-rx7900xtx", "intel-iris-xe"})
        EXPECT_EQ(on({device}, {client, "2.0"}).out, "7") << device;
}

TEST(BehindProfileDriver, AnIcdFileMayHaveAnyCase) {
    const Scratch scratch;
    const std::string file = scratch.write("POCL.ICD", contents("/etc/OpenCL/vendors/pocl.icd"));
    EXPECT_EQ(clshim({"mock", "--driver", file, "--", "clinfo", "-l"}).exit_code, 0);
}

TEST_F(BehindProfile, ASubDeviceRunsKernels) {
    EXPECT_EQ(on({"generic-cpu"}, {client, "sub-device"}).out, "1 7\n");
}

TEST_F(BehindProfile, ASubDeviceRunsItsParentsBuildAsOnTheMockAndOverPocl) {
    const Words mock{"mock", "--device", "generic-cpu"};
    for (const char* context : {"beside", "alone"}) {
        for (const auto& [verb, result] : {std::pair{mock + Words{"--driver", "pocl"}, "7"},
                                           {mock, "0"},
                                           {{"trace", "--log", "off"}, "7"}}) {
            const Outcome outcome =
                clshim(verb + Words{"--strict", "--", client, "parents-build", context});
            EXPECT_EQ(outcome.exit_code, 0) << outcome;
            EXPECT_EQ(outcome.out, result);
        }
    }
}

TEST_F(BehindProfile, ToleratedMistakesSucceedOrFailSafely) {
    EXPECT_THAT(on_h200({client, "tolerated"}).err, HasSubstr("[sub-buffer-bounds]"));
}

TEST_F(BehindProfile, WhatWasLoweredIsSaidOnceInARun) {
    const Outcome outcome = on({"nvidia-h200", "nvidia-h200"}, {"sh", "-c", "clinfo && clinfo"});
    EXPECT_EQ(occurrences(outcome.err, "offers only what Portable Computing Language"), 1U);
    EXPECT_THAT(outcome.err, HasSubstr("MAX_SAMPLERS 16"));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("NVIDIA H200"), Not(HasSubstr("Portable"))));
}

TEST_F(BehindProfile, VariablesDoTheSameThroughALoader) {
    const Outcome outcome =
        run({python, SOURCE_DIR "/tests/programs/clients/by_pyopencl.py"},
            {"OCL_ICD_VENDORS=" + vendors, "CLSHIM_DEVICE=amd-rx7900xtx", "CLSHIM_DRIVER=pocl"});
    EXPECT_EQ(outcome.out, "[ 0  8 16 24]\n") << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("withheld: OpenCL 2.0"));
}

} // namespace
} // namespace clshim::test
