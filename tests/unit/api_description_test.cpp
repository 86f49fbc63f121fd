#include <set>

#include <gtest/gtest.h>

#include "core/api/enums.hpp"

namespace clshim::api {
namespace {

TEST(ApiDescription, FillsEveryDispatchSlot) {
    ASSERT_EQ(dispatch_slots, 150U);
    for (std::size_t slot = 0; slot < dispatch_slots; ++slot) {
        EXPECT_EQ(signatures()[slot]->role, Role::slot);
        EXPECT_EQ(index_of(signatures()[slot]->id), slot);
    }
    EXPECT_EQ(signatures()[149]->name, "clGetKernelSuggestedLocalWorkSize");
}

TEST(ApiDescription, IdsAndQueriesAreUnique) {
    std::set<CallId> ids;
    for (const Signature* each : signatures())
        EXPECT_TRUE(ids.insert(each->id).second) << each->name;
    for (const Query& query : queries()) EXPECT_EQ(find_query(query.value), &query) << query.name;
}

TEST(ApiDescription, EveryArrayHasALength) {
    for (const Signature* signature : signatures()) {
        for (const Param& param : signature->params) {
            if (param.shape != Shape::array && param.shape != Shape::pieces) continue;
            EXPECT_TRUE(param.length_param != no_param || param.fixed_length > 0)
                << signature->name << " " << param.name;
        }
    }
}

TEST(ApiDescription, AnotherNameHasTheSameParameters) {
    for (const Signature* signature : signatures()) {
        const Signature& core = signature_of(signature->behaves_as);
        ASSERT_EQ(signature->params.size(), core.params.size()) << signature->name;
        for (std::size_t i = 0; i < core.params.size(); ++i) {
            EXPECT_EQ(signature->params[i].type.meaning, core.params[i].type.meaning);
        }
    }
}

TEST(EnumNames, ComeFromTheHeaders) {
    EXPECT_EQ(status_text(CL_INVALID_HOST_PTR), "CL_INVALID_HOST_PTR");
    EXPECT_EQ(status_text(CL_DEVICE_NOT_FOUND), "CL_DEVICE_NOT_FOUND");
    EXPECT_EQ(status_text(CL_PLATFORM_NOT_FOUND_KHR), "CL_PLATFORM_NOT_FOUND_KHR");
    EXPECT_EQ(status_text(-9999), "-9999");
    EXPECT_EQ(enum_text(CL_BUILD_ERROR, Group::cl_build_status), "CL_BUILD_ERROR");
    EXPECT_EQ(enum_text(CL_DEVICE_NAME), "CL_DEVICE_NAME");
    EXPECT_EQ(bits_text(CL_DEVICE_TYPE_ALL, Group::cl_device_type), "CL_DEVICE_TYPE_ALL");
    EXPECT_EQ(bits_text(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | 1 << 15, Group::cl_mem_flags),
              "CL_MEM_READ_ONLY|CL_MEM_COPY_HOST_PTR|0x8000");
}

} // namespace
} // namespace clshim::api
