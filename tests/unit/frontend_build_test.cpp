#include <fmt/core.h>

#include "core/frontend/limits.hpp"
#include "tests/unit/frontend_fixture.hpp"

namespace clshim::frontend {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST_F(Frontend, LogHasTheUsersLineNumbers) {
    for (const char* source : {"kernel void k() {\n\n  oops;\n}", //
                               "\xEF\xBB\xBFkernel void k() {\r\n\r\n  oops;\r\n}\r\n"}) {
        const Outcome outcome = try_build(source);
        EXPECT_EQ(outcome.status, CL_BUILD_PROGRAM_FAILURE);
        EXPECT_THAT(outcome.log, StartsWith("<source>:3:3: error: use of undeclared identifier"));
        EXPECT_EQ(outcome.module, nullptr);
    }
    EXPECT_THAT(try_build("#line 124 \"a/b.c\"\n#error no").log, StartsWith("a/b.c:124:"));
    EXPECT_EQ(compile(device(), "oops", "", {}).status, CL_COMPILE_PROGRAM_FAILURE);
}

TEST_F(Frontend, WarningsFollowTheOptions) {
    const char* source = "#warning careful\nkernel void k() {}";
    EXPECT_THAT(try_build(source).log, StartsWith("<source>:1:2: warning: careful"));
    EXPECT_EQ(try_build(source, "-w").log, "");
    EXPECT_EQ(try_build(source, "-Werror").status, CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(try_build("kernel void k() {}", "-Werror").log, "");
}

TEST_F(Frontend, AnUndefinedFunctionFailsTheBuild) {
    const Outcome outcome =
        try_build("int lost(int); int __attribute__((overloadable)) gone(int);\n"
                  "kernel void k(global int* p) {\n"
                  "  *p = lost(1);\n"
                  "  *p += gone(abs(*p)); }");
    EXPECT_EQ(outcome.status, CL_BUILD_PROGRAM_FAILURE);
    EXPECT_EQ(outcome.log, "<source>:3: error: 'lost' is used but undefined\n"
                           "<source>:4: error: 'gone' is used but undefined\n");
}

TEST_F(Frontend, AcceptsWhatDriversAccept) {
    EXPECT_EQ(try_build(R"(
        int lost(int);
        int never_called(void) { return lost(1); }
        inline int depth(int n) { return n > 0 ? depth(n - 1) * depth(n - 2) : 1; }
        static inline float __attribute__((overloadable)) twice(float x) { return 2 * sin(x); }
        constant sampler_t nearest = CLK_FILTER_NEAREST;
        kernel void k(global int* p, image2d_t image, write_only pipe int out) {
            printf("plain\n");
            printf("%f\n", twice(read_imagef(image, nearest, (int2)0).x));
            *p = depth(*p) + (to_global(p) != 0);
            commit_write_pipe(out, reserve_write_pipe(out, 1));
            enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *p = 1; });
        })",
                        "-cl-std=CL2.0")
                  .log,
              "");
}

TEST_F(Frontend, SplitsOptionsAsDriversDo) {
    write("my headers/a.h", "#define A 1\n");
    write("more headers/b.h", "#define B 2\n");
    const char* source = R"(
        #include "a.h"
        #include <b.h>
        _Static_assert(A + B + SUM + FLAG == 11 && LETTER == 'x' && sizeof(TEXT) == 4, "");)";
    EXPECT_EQ(try_build(source, R"( -I "my headers"  -I'more headers' -D SUM="3 + 4" -DFLAG
                                    -DLETTER='x' -D TEXT=\"abc\" -cl-mad-enable -g )")
                  .log,
              "");
}

TEST_F(Frontend, AMacroReachesClangUnchangedHoweverLong) {
    const std::string text(200'000, 'x');
    EXPECT_EQ(try_build("_Static_assert(sizeof(TEXT) == 200003 && TAB == 9, \"\");",
                        R"(-DTAB='\t' -DTEXT=\"\n@)" + text + R"(\")")
                  .log,
              "");
}

TEST_F(Frontend, RefusesOptionsThatTheDeviceWould) {
    for (const char* options : {"-o out", "-Xclang -ast-dump", "@file", "-D", "-I", "-D\"open",
                                "-cl-std=CL9", "-create-library", "-cl-nv-verbose", "-O3"}) {
        EXPECT_EQ(try_build("", options).status, CL_INVALID_BUILD_OPTIONS) << options;
    }
    EXPECT_THAT(try_build("", "-cl-mad-enabled").log, HasSubstr("did you mean -cl-mad-enable?"));
    EXPECT_EQ(compile(device(), "", "-x", {}).status, CL_INVALID_COMPILER_OPTIONS);
    for (const char* options : {"-DA", "-cl-mad-enable", "-enable-link-options"})
        EXPECT_EQ(try_link({object("")}, options).status, CL_INVALID_LINKER_OPTIONS) << options;
}

TEST_F(Frontend, TakesAVendorsOwnOptions) {
    for (const auto& [vendor, options] :
         {std::pair{"NVIDIA Corporation", "-cl-nv-maxrregcount 32 -cl-nv-opt-level=3"},
          {"Advanced Micro Devices, Inc.", "-O3 -fno-bin-source"},
          {"Intel(R) Corporation", "-cl-intel-greater-than-4GB-buffer-required"}}) {
        set_text(CL_DEVICE_VENDOR, vendor);
        EXPECT_EQ(try_build("", options).status, CL_SUCCESS) << vendor;
    }
}

TEST_F(Frontend, ChecksTheLanguageAgainstTheDevice) {
    set_text(CL_DEVICE_VERSION, "OpenCL 1.1 test");
    set_text(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.1 ");
    gpu.device.erase(CL_DEVICE_NUMERIC_VERSION);
    gpu.device.erase(CL_DEVICE_OPENCL_C_ALL_VERSIONS);
    EXPECT_EQ(
        try_build("#if __OPENCL_VERSION__ != 110 || __OPENCL_C_VERSION__ != 110\n#error\n#endif")
            .log,
        "");
    EXPECT_EQ(try_build("", "-cl-std=CL1.1").status, CL_SUCCESS);
    EXPECT_EQ(try_build("", "-cl-std=CL1.2").status, CL_BUILD_PROGRAM_FAILURE);
}

TEST_F(Frontend, DefinesTheDevicesMacrosAndNoOthers) {
    set_text(CL_DEVICE_EXTENSIONS, "cl_khr_fp16 cl_maker_novelty");
    set_text(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
    set_number(CL_DEVICE_IMAGE_SUPPORT, CL_FALSE);
    const cl_name_version feature{CL_MAKE_VERSION(3, 0, 0), "__opencl_c_atomic_scope_device"};
    gpu.device[CL_DEVICE_OPENCL_C_FEATURES].assign(reinterpret_cast<const char*>(&feature),
                                                   sizeof feature);
    std::string source = "#pragma OPENCL EXTENSION cl_maker_novelty : enable\n";
    for (const char* name : {"cl_khr_fp16", "cl_maker_novelty", "__opencl_c_atomic_scope_device",
                             "__EMBEDDED_PROFILE__", "__ENDIAN_LITTLE__"})
        source += fmt::format("#if {0} != 1\n#error {0}\n#endif\n", name);
    for (const char* name : {"cl_khr_fp64", "cl_khr_subgroup_ballot", "__opencl_c_int64",
                             "__opencl_c_read_write_images", "__IMAGE_SUPPORT__", "__SPIR__"})
        source += fmt::format("#ifdef {0}\n#error {0}\n#endif\n", name);
    EXPECT_EQ(try_build(source, "-cl-std=CL3.0 -Werror").log, "");
    EXPECT_EQ(try_build("kernel void k(double x) {}").status, CL_BUILD_PROGRAM_FAILURE);
}

TEST_F(Frontend, VendorBuiltinsNeedTheirExtension) {
    const char* source = R"(kernel void k(global uint* p, global uchar* q) {
        *p = amd_bfe(intel_sub_group_shuffle(*p, 1), 2u, popcnt(3u)) + arm_get_core_id();
        *p += arm_dot((uchar4)1, (uchar4)2) + sub_group_rotate(*p, 1) + sub_group_ballot(1).x +
              clock_read_hilo_device().x + bit_reverse(*p);
        intel_sub_group_block_write_uc(q, (uchar)1); })";
    EXPECT_EQ(try_build(source).status, CL_BUILD_PROGRAM_FAILURE);
    set_text(CL_DEVICE_EXTENSIONS,
             "cl_amd_media_ops2 cl_amd_popcnt cl_arm_core_id cl_intel_subgroups cl_khr_fp64 "
             "cl_intel_subgroups_short cl_intel_subgroups_char cl_intel_subgroups_long "
             "cl_intel_subgroup_local_block_io cl_intel_split_work_group_barrier "
             "cl_khr_extended_async_copies cl_khr_async_work_group_copy_fence "
             "cl_khr_work_group_uniform_arithmetic cl_khr_subgroup_rotate cl_khr_kernel_clock "
             "cl_khr_subgroup_ballot cl_khr_extended_bit_ops cl_arm_integer_dot_product_int8");
    EXPECT_EQ(kernel(source, "-Werror").parameters.at(1).writes, Use::yes);
}

TEST_F(Frontend, InlinePtxNeedsNvidiasTarget) {
    const char* source = R"(kernel void k(global float* p) { float r;
        asm volatile("shfl.sync.idx.b32 %0, %1, 0, 0x1f, -1;" : "=f"(r) : "f"(*p)); *p = r; })";
    set_text(CL_DEVICE_VENDOR, "NVIDIA Corporation");
    const profile::DeviceInfo mock = device();
    const profile::DeviceInfo real([&](cl_device_info name) { return mock.bytes(name); });
    EXPECT_EQ(build(real, source, "").log, "");
    gpu.compiler_target = "nvptx64-nvidia-nvcl";
    EXPECT_EQ(try_build(source).log, "");
}

TEST_F(Frontend, SearchesEmbeddedHeadersThenOptionsThenTheWorkingDirectory) {
    write("name.h", "#define NAME here\n");
    write("inc/name.h", "#define NAME listed\n");
    const char* source = "#include \"name.h\"\nkernel void NAME() {}";
    EXPECT_EQ(kernel(source).name, "here");
    EXPECT_EQ(kernel(source, "-I inc").name, "listed");
    const std::vector<Header> headers{{"name.h", "#include \"a/b.h\""},
                                      {"name.h", "#error the first one counts"},
                                      {"a/b.h", "#include \"../c.h\""},
                                      {"c.h", "#define NAME embedded"}};
    EXPECT_EQ(module_of(compile(device(), source, "-I inc", headers))->kernels.at(0).name,
              "embedded");
    const std::vector<Header> broken{{"name.h", "\n#error no"}};
    EXPECT_THAT(compile(device(), source, "", broken).log,
                StartsWith("In file included from <source>:1:\nname.h:2:2: error: no"));
}

TEST_F(Frontend, LinksObjectsAndLibraries) {
    const auto user = object("int f(void); extern constant int v;\n"
                             "kernel void k(global int* p) { *p = f() + v; }");
    const auto function = object("int g(void); int f(void) { return g(); }");
    const auto rest = object("constant int v = 1;\nint g(void) { return 2; }");
    const auto library = module_of(try_link({function}, "-create-library -enable-link-options"));
    EXPECT_EQ(library->type, CL_PROGRAM_BINARY_TYPE_LIBRARY);

    const auto whole = module_of(try_link({user, library, rest}, "-cl-fast-relaxed-math"));
    EXPECT_EQ(whole->type, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    EXPECT_NE(whole->find_kernel("k"), nullptr);
    EXPECT_EQ(try_link({whole}).status, CL_INVALID_OPERATION);

    const Outcome lacking = try_link({user, rest});
    EXPECT_EQ(lacking.status, CL_LINK_PROGRAM_FAILURE);
    EXPECT_EQ(lacking.log, "<source>:2: error: 'f' is used but undefined\n");
    EXPECT_THAT(try_link({rest, rest}).log,
                HasSubstr("<source>:2: error: 'g' is defined in more than one program"));
    EXPECT_EQ(build(device(), user, "").status, CL_BUILD_PROGRAM_FAILURE);
}

TEST_F(Frontend, InlineAndStaticFunctionsMayRepeatAcrossObjects) {
    const std::string shared = "inline int f(int x) { return x; } static int g(void) { return 1; }";
    EXPECT_EQ(try_link({object(shared + "kernel void a(global int* p) { *p = f(g()); }"),
                        object(shared + "kernel void b(global int* p) { *p = f(g()); }")})
                  .status,
              CL_SUCCESS);
}

TEST_F(Frontend, BinariesLoadOnlyIntactAndOnTheirDevice) {
    const Module module = built("kernel void k(global int* p, float3 v) { *p = 1; }");
    const std::string bytes = save_binary(device(), module);
    const auto loaded = module_of(build(device(), load_binary(device(), bytes), "-DANY"));
    EXPECT_EQ(loaded->digest, module.digest);
    EXPECT_EQ(loaded->kernels.at(0).parameters.at(1).size, 16U);
    EXPECT_EQ(save_binary(device(), *loaded), bytes);

    for (std::size_t i = 0; i < bytes.size(); ++i) {
        std::string damaged = bytes;
        damaged[i] ^= 1;
        EXPECT_EQ(load_binary(device(), damaged), nullptr) << i;
        EXPECT_EQ(load_binary(device(), bytes.substr(0, i)), nullptr) << i;
    }
    set_text(CL_DEVICE_NAME, "another");
    EXPECT_EQ(load_binary(device(), bytes), nullptr);
}

TEST_F(Frontend, ABinaryPastTheLimitIsNotRead) {
    const Module module{.digest = std::string(limit::binary_mib << 20, 'x')};
    EXPECT_EQ(load_binary(device(), save_binary(device(), module)), nullptr);
}

TEST_F(Frontend, BuildsALongSource) {
    std::string source;
    for (int i = 0; i < 2000; ++i)
        source += fmt::format("kernel void k{0}(global int* p) {{ p[{0}] = {0}; }}\n", i);
    EXPECT_EQ(built(source).kernels.size(), 2000U);
}

} // namespace
} // namespace clshim::frontend
