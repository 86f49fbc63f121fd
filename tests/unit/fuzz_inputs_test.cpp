// tests/data/fuzz/PARSER holds sound inputs, named seed*, and each input that once broke the
// parser.
#include <filesystem>

#include <gtest/gtest.h>

#include "tests/fuzz/parsers.hpp"
#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

TEST(FuzzInputs, SeedsAreAcceptedAndNothingElseDoesHarm) {
    for (const auto& [name, parse] : fuzz::parsers()) {
        int seeds = 0;
        for (const auto& file :
             std::filesystem::directory_iterator(SOURCE_DIR "/tests/data/fuzz/" + name)) {
            bool accepted = false;
            EXPECT_NO_THROW(accepted = parse(contents(file.path()))) << file;
            if (!file.path().filename().string().starts_with("seed")) continue;
            EXPECT_TRUE(accepted) << file;
            ++seeds;
        }
        EXPECT_GT(seeds, 0) << name;
    }
}

} // namespace
} // namespace clshim::test
