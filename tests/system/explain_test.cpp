#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

TEST(Explain, TakesARuleAnErrorOrItsNumber) {
    EXPECT_THAT(clshim({"explain", "[buffer-size-zero]"}).out,
                testing::HasSubstr("Code: CL_INVALID_BUFFER_SIZE"));
    for (const char* word : {"-37", "37", "CL_INVALID_HOST_PTR", "invalid_host_ptr"}) {
        EXPECT_THAT(clshim({"explain", word}).out,
                    testing::AllOf(testing::StartsWith("CL_INVALID_HOST_PTR is -37"),
                                   testing::HasSubstr("buffer-host-ptr-unused")));
    }
    EXPECT_THAT(clshim({"explain"}).out, testing::HasSubstr("use-after-release"));
}

TEST(Explain, NamesTheNearestWord) {
    const Outcome misspelt = clshim({"explain", "double-relase"});
    EXPECT_EQ(misspelt.exit_code, 2);
    EXPECT_THAT(misspelt.err, testing::HasSubstr("did you mean double-release?"));
    EXPECT_EQ(clshim({"explain", "-987654"}).exit_code, 2);
}

TEST(Explain, TheReferencePageIsCurrent) {
    EXPECT_TRUE(clshim({"explain", "--markdown"}).out == contents(SOURCE_DIR "/docs/rules.md"))
        << "run: clshim explain --markdown > docs/rules.md";
}

} // namespace
} // namespace clshim::test
