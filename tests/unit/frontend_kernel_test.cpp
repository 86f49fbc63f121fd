#include "tests/unit/frontend_fixture.hpp"

namespace clshim::frontend {
namespace {

using testing::ElementsAre;
using Takes = Parameter::Takes;

template <class Field>
auto each_parameter(const KernelInfo& kernel, Field Parameter::*field) {
    std::vector<Field> values;
    for (const Parameter& parameter : kernel.parameters) values.push_back(parameter.*field);
    return values;
}

// "r" and "w" for yes, "?" for maybe and "-" for no.
std::string access_letters(const KernelInfo& kernel) {
    std::string text;
    for (const Parameter& p : kernel.parameters) {
        if (!text.empty()) text += ' ';
        text += {"-?r"[static_cast<int>(p.reads)], "-?w"[static_cast<int>(p.writes)]};
    }
    return text;
}

TEST_F(Frontend, KnowsThePaddingOfValuesButNotOfUnions) {
    const auto parameters = kernel("typedef struct { char c; short s; } S;"
                                   "typedef union { S s; int i; } U;"
                                   "typedef struct { S pair[2]; } P;"
                                   "kernel void k(S s, short3 v, U u, P p) {}")
                                .parameters;
    using Offsets = std::vector<std::size_t>;
    EXPECT_EQ(parameters[0].padding, Offsets{1});
    EXPECT_EQ(parameters[1].padding, (Offsets{6, 7}));
    EXPECT_EQ(parameters[2].padding, Offsets{});
    EXPECT_EQ(parameters[3].padding, (Offsets{1, 5}));
}

TEST_F(Frontend, KnowsWhetherAProgramPrints) {
    EXPECT_TRUE(built("kernel void k(int n) { printf(\"%d\", n); }").prints);
    EXPECT_FALSE(built("kernel void k(int n) { if (0) printf(\"%d\", n); }").prints);
}

TEST_F(Frontend, ListsKernelsInSourceOrder) {
    const Module module = built("void f() {} kernel void z() {} kernel void a() { z(); }");
    ASSERT_EQ(module.kernels.size(), 2U);
    EXPECT_EQ(module.kernels[0].name, "z");
    EXPECT_EQ(module.find_kernel("a"), &module.kernels[1]);
    EXPECT_EQ(module.find_kernel("f"), nullptr);
    EXPECT_TRUE(built("").kernels.empty());
}

TEST_F(Frontend, DescribesParametersAsTheQueriesDo) {
    const KernelInfo k = kernel(R"(
        typedef image2d_array_t layers;
        kernel void k(global const unsigned int* restrict a, constant float4* b,
                      local volatile int* c, const unsigned char d, write_only image3d_t e,
                      layers f, sampler_t g, read_only pipe int h, queue_t i) {})",
                                "-cl-std=CL2.0");
    EXPECT_THAT(each_parameter(k, &Parameter::name),
                ElementsAre("a", "b", "c", "d", "e", "f", "g", "h", "i"));
    EXPECT_THAT(each_parameter(k, &Parameter::type_name),
                ElementsAre("uint*", "float4*", "int*", "uchar", "image3d_t", "layers", "sampler_t",
                            "int", "queue_t"));
    EXPECT_THAT(each_parameter(k, &Parameter::takes),
                ElementsAre(Takes::buffer, Takes::buffer, Takes::local, Takes::value, Takes::image,
                            Takes::image, Takes::sampler, Takes::pipe, Takes::queue));
    EXPECT_THAT(each_parameter(k, &Parameter::type_qualifier),
                ElementsAre(CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT,
                            CL_KERNEL_ARG_TYPE_CONST, CL_KERNEL_ARG_TYPE_VOLATILE, 0, 0, 0, 0,
                            CL_KERNEL_ARG_TYPE_PIPE, 0));
    EXPECT_EQ(k.parameters[1].address_qualifier, CL_KERNEL_ARG_ADDRESS_CONSTANT);
    EXPECT_EQ(k.parameters[4].access_qualifier, CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
    EXPECT_EQ(k.parameters[4].image_type, CL_MEM_OBJECT_IMAGE3D);
    EXPECT_EQ(k.parameters[5].image_type, CL_MEM_OBJECT_IMAGE2D_ARRAY);
}

TEST_F(Frontend, ValuesHaveTheSameSizeOnEveryTarget) {
    for (const char* target : {"spir", "spir64", "nvptx64-nvidia-nvcl", "amdgcn-amd-amdhsa"}) {
        gpu.compiler_target = target;
        const KernelInfo k = kernel(R"(
            typedef struct { long a; char b; } padded;
            typedef struct __attribute__((packed)) { int a; char b; } tight;
            typedef struct { char a; } __attribute__((aligned(32))) spaced;
            typedef union { char a[5]; short b; } either;
            kernel void k(padded a, tight b, spaced c, either d, float3 e, char3 f, short g) {})");
        EXPECT_THAT(each_parameter(k, &Parameter::size), ElementsAre(16, 5, 32, 6, 16, 4, 2))
            << target;
    }
}

TEST_F(Frontend, PointersFollowTheDevicesAddressBits) {
    set_number(CL_DEVICE_ADDRESS_BITS, 32);
    const KernelInfo k = kernel("struct s { char a[sizeof(size_t)]; };"
                                "kernel void k(struct s a, global int* b) {}");
    EXPECT_THAT(each_parameter(k, &Parameter::size), ElementsAre(4, sizeof(cl_mem)));
}

TEST_F(Frontend, ReadsAttributes) {
    const KernelInfo k = kernel("__attribute__((reqd_work_group_size(2 * 4, 2, 1)))"
                                "__attribute__((vec_type_hint(ushort8))) kernel void k() {}");
    EXPECT_EQ(k.attributes, "reqd_work_group_size(8,2,1) vec_type_hint(ushort8)");
    EXPECT_THAT(k.required_group_size, ElementsAre(8, 2, 1));
}

TEST_F(Frontend, CountsMemoryThroughCallees) {
    const Module module = built(R"(
        global int table[10];
        constant int fixed[3] = {1, 2, 3};
        __attribute__((noinline)) int pick(int i, int j) { int a[100]; a[i] = j; return a[j]; }
        __attribute__((noinline)) kernel void inner(global int* p) {
            local int tile[16];
            tile[p[0]] = pick(p[1], p[2]);
            p[3] = tile[p[4]];
        }
        kernel void outer(global int* p) { local char own[7]; own[*p] = 1; inner(p); *p = *own; }
        kernel void neither(global int* p) { int i = 1; *p = i; })",
                                "-cl-std=CL2.0");
    EXPECT_EQ(module.find_kernel("outer")->local_memory, 71U);
    EXPECT_EQ(module.find_kernel("outer")->private_memory, 400U);
    EXPECT_EQ(module.find_kernel("neither")->local_memory, 0U);
    EXPECT_EQ(module.find_kernel("neither")->private_memory, 0U);
    EXPECT_EQ(module.global_variable_size, 40U);
}

TEST_F(Frontend, GroupsMustBeUniformBeforeOpenClC2) {
    EXPECT_TRUE(kernel("kernel void k() {}").uniform_groups);
    EXPECT_FALSE(kernel("kernel void k() {}", "-cl-std=CL3.0").uniform_groups);
    EXPECT_TRUE(
        kernel("kernel void k() {}", "-cl-std=CL3.0 -cl-uniform-work-group-size").uniform_groups);
}

TEST_F(Frontend, SeesLoadsAndStores) {
    EXPECT_EQ(access_letters(kernel(R"(
        typedef global int* P;
        __attribute__((noinline)) void copy(P to, P from) { *to = *from; }
        kernel void k(P unused, P in, P out, P both, P walked, P dead, P to, P from, int n) {
            out[n] = in[n];
            both[n]++;
            for (P end = walked + n; walked != end; ++walked) *walked = 0;
            int never = 0, ignored = dead[0];
            if (never) dead[1] = 1;
            copy(to, from);
        })")),
              "-- r- -w rw -w -- -w r- --");
}

TEST_F(Frontend, AssigningToPartOfAVectorIsNoCertainRead) {
    EXPECT_EQ(access_letters(kernel(R"(
        kernel void k(global float2* a, global float3* b, global float4* c, global float4* d) {
            size_t i = get_global_id(0);
            a[i].x = d[i].x;
            a[i].y = 2;
            b[i].xy = d[i].zw;
            c[i].x += 1;
        })")),
              "?w ?w rw r-");
}

TEST_F(Frontend, KnowsWhatBuiltinsDo) {
    EXPECT_EQ(access_letters(kernel(R"(
        typedef struct { int a[40]; } big;
        kernel void k(global float* a, global float* b, global int* c, global int* d, local int* e,
                      global float* f, global big* g, global big* h, read_only image2d_t i,
                      write_only image2d_t j, write_only image2d_t unused, image2d_t measured) {
            vstore4(vload4(0, a) + sincos(1.0f, f), 0, b);
            atomic_add(c, get_image_width(measured));
            async_work_group_copy(e, d, 4, 0);
            *g = *h;
            write_imagef(j, (int2)0, read_imagef(i, (int2)0));
        })")),
              "r- -w rw r- -w -w -w r- r- -w -- --");
}

TEST_F(Frontend, IsUnsureOfPointersThatMixOrEscape) {
    EXPECT_EQ(access_letters(kernel(R"(
        typedef global int* P;
        kernel void k(P a, P b, P c, P d, P e, P f, int n) {
            (n ? a : b)[0] = 1;
            *(P)((size_t)c ^ n) = 2;
            P table[2] = {d, d};
            *table[n] = 3;
            for (int i = 0; i < n; ++i) { e[i] = f[i]; P t = e; e = f; f = t; }
        })")),
              "-? -? ?? ?? ?? ?? --");
    const auto calls_out =
        object("void vload_row(global int*); kernel void k(global int* p) { vload_row(p); }");
    EXPECT_EQ(access_letters(calls_out->kernels.at(0)), "??");
}

} // namespace
} // namespace clshim::frontend
