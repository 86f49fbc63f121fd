// Each rule is tested with a pair of twins: the same calls with the mistake and without it.
#pragma once

#include <gmock/gmock.h>

#include "tests/api/fixture.hpp"
#include "tests/support/run.hpp"

namespace clshim::test {

class RuleTest : public MockTest {
protected:
    using Sizes = std::array<std::size_t, 3>;
    // Makes its calls with the mistake or without, and returns the status of the one in question.
    using Twins = std::function<cl_int(bool bug)>;

    // The correct twin succeeds in silence. The other gets `code`, and a finding with these parts.
    void twins(const std::string& rule, cl_int code, const Twins& calls,
               std::initializer_list<std::string> parts = {}) {
        SCOPED_TRACE(rule);
        EXPECT_EQ(calls(false), CL_SUCCESS);
        const std::string before = take_reports();
        for (const std::string& sign :
             {std::string("clshim: error"), std::string("clshim: warning"), '[' + rule + ']'})
            EXPECT_THAT(before, testing::Not(testing::HasSubstr(sign)));
        EXPECT_EQ(calls(true), code);
        const std::string text = take_reports();
        EXPECT_EQ(occurrences(text, '[' + rule + ']'), 1U) << text;
        for (const std::string& part : parts) EXPECT_THAT(text, testing::HasSubstr(part));
    }

    // The status of a call that creates an object.
    template <class Handle>
    cl_int made(Handle handle) {
        own(handle);
        return status;
    }

    // A process has one set of devices. This runs the current test again in a child with others,
    // and is true in that child alone.
    static bool in_child_with(const Words& variables) {
        if (getenv("RULE_TEST_CHILD") != nullptr) return true;
        const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
        const Outcome child =
            run({BINARY_DIR "/bin/api_tests",
                 std::string("--gtest_filter=") + test.test_suite_name() + '.' + test.name()},
                variables + Words{"RULE_TEST_CHILD=1"});
        EXPECT_EQ(child.exit_code, 0) << child;
        EXPECT_THAT(child.out, testing::HasSubstr("[  PASSED  ] 1 test"));
        return false;
    }
    // A profile file that differs from the default by these lines.
    std::string variant(const std::string& name, const std::string& changes) const {
        return scratch.write(name + ".profile",
                             "clshim_profile = 1\nextends = generic-gpu\n" + changes);
    }

    cl_mem new_image(cl_mem_flags flags = CL_MEM_READ_WRITE, cl_image_format format = rgba8) {
        return own(clCreateImage(context, flags | CL_MEM_COPY_HOST_PTR, &format, &square,
                                 host.data(), &status));
    }
    cl_int launch(cl_kernel kernel, cl_uint dimensions, Sizes global,
                  const std::size_t* local = nullptr, const std::size_t* offset = nullptr) const {
        return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global.data(), local, 0,
                                      nullptr, nullptr);
    }

    static constexpr cl_image_format rgba8{CL_RGBA, CL_UNORM_INT8};
    static constexpr cl_image_desc square{CL_MEM_OBJECT_IMAGE2D, 16, 16};
    static constexpr Sizes zeros{};
    std::vector<char> host = std::vector<char>(4096);
    Scratch scratch;
};

} // namespace clshim::test
