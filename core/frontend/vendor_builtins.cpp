#include "core/frontend/vendor_builtins.hpp"

#include <string_view>

namespace clshim::frontend {
namespace {

constexpr std::string_view builtin_macros = R"(
#define __CLSHIM_FN __attribute__((overloadable))
#define __CLSHIM_TO_8(F, T, X) F(T, , X) F(T, 2, X) F(T, 4, X) F(T, 8, X)
#define __CLSHIM_TO_16(F, T, X) __CLSHIM_TO_8(F, T, X) F(T, 3, X) F(T, 16, X)
#define __CLSHIM_INTEGERS(F, X) F(char, X) F(uchar, X) F(short, X) F(ushort, X) \
    F(int, X) F(uint, X) F(long, X) F(ulong, X)
#define __CLSHIM_SHUFFLE(T, N, X) \
    T##N __CLSHIM_FN intel_sub_group_shuffle(T##N, uint); \
    T##N __CLSHIM_FN intel_sub_group_shuffle_xor(T##N, uint); \
    T##N __CLSHIM_FN intel_sub_group_shuffle_up(T##N, T##N, uint); \
    T##N __CLSHIM_FN intel_sub_group_shuffle_down(T##N, T##N, uint);
#define __CLSHIM_BLOCK_IN(SPACE, T, N, S) \
    T##N __CLSHIM_FN intel_sub_group_block_read##S##N(const SPACE T*); \
    void __CLSHIM_FN intel_sub_group_block_write##S##N(SPACE T*, T##N);
#define __CLSHIM_LOCAL_BLOCK(T, N, S) __CLSHIM_BLOCK_IN(__local, T, N, S)
#define __CLSHIM_BLOCK(T, N, S) __CLSHIM_BLOCK_IN(__global, T, N, S) \
    T##N __CLSHIM_FN intel_sub_group_block_read##S##N(__read_only image2d_t, int2); \
    void __CLSHIM_FN intel_sub_group_block_write##S##N(__write_only image2d_t, int2, T##N);
#define __CLSHIM_SCANS(SCOPE, T, OP) \
    T __CLSHIM_FN SCOPE##_reduce_##OP(T); \
    T __CLSHIM_FN SCOPE##_scan_inclusive_##OP(T); \
    T __CLSHIM_FN SCOPE##_scan_exclusive_##OP(T);
)";

struct ExtensionBuiltins {
    std::string_view extension;
    std::string_view declarations; // Empty where Clang's full header has them.
};

constexpr ExtensionBuiltins extension_builtins[] = {
    {"cl_amd_media_ops", ""},
    {"cl_amd_media_ops2", ""},
    {"cl_amd_popcnt", R"(
#define __CLSHIM_POPCNT(T, N, X) T##N __CLSHIM_FN popcnt(T##N);
#define __CLSHIM_POPCNTS(T, X) __CLSHIM_TO_16(__CLSHIM_POPCNT, T, X)
__CLSHIM_INTEGERS(__CLSHIM_POPCNTS, )
)"},
    {"cl_arm_core_id", "uint __CLSHIM_FN arm_get_core_id(void);\n"},
    {"cl_arm_integer_dot_product_int8", ""},
    {"cl_arm_integer_dot_product_accumulate_int8", ""},
    {"cl_intel_device_side_avc_motion_estimation", ""},
    {"cl_intel_subgroups", ""},
    {"cl_intel_subgroups_short", ""},
    {"cl_intel_subgroups_char", R"(
__CLSHIM_TO_16(__CLSHIM_SHUFFLE, char, ) __CLSHIM_TO_16(__CLSHIM_SHUFFLE, uchar, )
__CLSHIM_TO_8(__CLSHIM_BLOCK, uchar, _uc) __CLSHIM_BLOCK(uchar, 16, _uc)
#define __CLSHIM_BROADCAST(T, N, X) T##N __CLSHIM_FN intel_sub_group_broadcast(T##N, uint);
#define __CLSHIM_COLLECTIVES(T) __CLSHIM_TO_8(__CLSHIM_BROADCAST, T, ) __CLSHIM_BROADCAST(T, 3, ) \
    __CLSHIM_SCANS(intel_sub_group, T, add) __CLSHIM_SCANS(intel_sub_group, T, min) \
    __CLSHIM_SCANS(intel_sub_group, T, max)
__CLSHIM_COLLECTIVES(char) __CLSHIM_COLLECTIVES(uchar)
)"},
    {"cl_intel_subgroups_long", R"(
__CLSHIM_TO_16(__CLSHIM_SHUFFLE, long, ) __CLSHIM_TO_16(__CLSHIM_SHUFFLE, ulong, )
__CLSHIM_TO_8(__CLSHIM_BLOCK, ulong, _ul)
)"},
    {"cl_intel_subgroup_local_block_io", R"(
__CLSHIM_TO_8(__CLSHIM_LOCAL_BLOCK, uint, ) __CLSHIM_TO_8(__CLSHIM_LOCAL_BLOCK, uint, _ui)
__CLSHIM_TO_8(__CLSHIM_LOCAL_BLOCK, ushort, _us) __CLSHIM_TO_8(__CLSHIM_LOCAL_BLOCK, ulong, _ul)
__CLSHIM_TO_8(__CLSHIM_LOCAL_BLOCK, uchar, _uc) __CLSHIM_LOCAL_BLOCK(uchar, 16, _uc)
)"},
    {"cl_intel_split_work_group_barrier", R"(
void __CLSHIM_FN intel_work_group_barrier_arrive(cl_mem_fence_flags);
void __CLSHIM_FN intel_work_group_barrier_wait(cl_mem_fence_flags);
#if __OPENCL_C_VERSION__ >= 200
void __CLSHIM_FN intel_work_group_barrier_arrive(cl_mem_fence_flags, memory_scope);
void __CLSHIM_FN intel_work_group_barrier_wait(cl_mem_fence_flags, memory_scope);
#endif
)"},
    {"cl_khr_extended_async_copies", R"(
#define __CLSHIM_COPIES(TO, FROM) \
    event_t __CLSHIM_FN async_work_group_copy_2D2D(TO void*, size_t, const FROM void*, size_t, \
        size_t, size_t, size_t, size_t, size_t, event_t); \
    event_t __CLSHIM_FN async_work_group_copy_3D3D(TO void*, size_t, const FROM void*, size_t, \
        size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t, event_t);
__CLSHIM_COPIES(__local, __global) __CLSHIM_COPIES(__global, __local)
)"},
    {"cl_khr_async_work_group_copy_fence",
     "void __CLSHIM_FN async_work_group_copy_fence(cl_mem_fence_flags);\n"},
    {"cl_khr_subgroup_rotate", R"(
#define __CLSHIM_ROTATE(T, X) T __CLSHIM_FN sub_group_rotate(T, int); \
    T __CLSHIM_FN sub_group_clustered_rotate(T, int, uint);
__CLSHIM_INTEGERS(__CLSHIM_ROTATE, ) __CLSHIM_ROTATE(float, )
#ifdef cl_khr_fp64
__CLSHIM_ROTATE(double, )
#endif
)"},
    {"cl_khr_kernel_clock", R"(
#define __CLSHIM_CLOCK(SCOPE) ulong __CLSHIM_FN clock_read_##SCOPE(void); \
    uint2 __CLSHIM_FN clock_read_hilo_##SCOPE(void);
__CLSHIM_CLOCK(device) __CLSHIM_CLOCK(work_group) __CLSHIM_CLOCK(sub_group)
)"},
    {"cl_khr_work_group_uniform_arithmetic", R"(
#define __CLSHIM_BITWISE(T) __CLSHIM_SCANS(work_group, T, mul) __CLSHIM_SCANS(work_group, T, and) \
    __CLSHIM_SCANS(work_group, T, or) __CLSHIM_SCANS(work_group, T, xor)
__CLSHIM_BITWISE(int) __CLSHIM_BITWISE(uint) __CLSHIM_BITWISE(long) __CLSHIM_BITWISE(ulong)
__CLSHIM_SCANS(work_group, float, mul) __CLSHIM_SCANS(work_group, int, logical_and)
__CLSHIM_SCANS(work_group, int, logical_or) __CLSHIM_SCANS(work_group, int, logical_xor)
#ifdef cl_khr_fp64
__CLSHIM_SCANS(work_group, double, mul)
#endif
)"},
};

} // namespace

std::string vendor_builtins(const std::set<std::string>& extensions) {
    std::string text;
    for (const auto& [extension, declarations] : extension_builtins) {
        if (!extensions.contains(std::string(extension))) continue;
        if (text.empty()) text = builtin_macros;
        text += declarations;
    }
    return text;
}

} // namespace clshim::frontend
