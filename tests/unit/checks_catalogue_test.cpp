#include <filesystem>
#include <set>

#include <gmock/gmock.h>

#include "core/api/enums.hpp"
#include "core/support/text.hpp"
#include "tests/support/run.hpp"
#include "tracer/checks/catalogue.hpp"

namespace clshim::test {
namespace {

std::vector<const findings::Rule*> all_rules() {
    std::vector<const findings::Rule*> rules;
    for (const checks::Section& section : checks::catalogue())
        rules.insert(rules.end(), section.rules.begin(), section.rules.end());
    return rules;
}

std::string text_of_tests() {
    std::string text;
    for (const auto& file : std::filesystem::recursive_directory_iterator(SOURCE_DIR "/tests")) {
        if (file.is_regular_file()) text += contents(file.path());
    }
    return text;
}

TEST(Catalogue, EveryRuleHasATest) {
    const std::string tests = text_of_tests();
    for (const findings::Rule* rule : all_rules()) {
        const std::string id(rule->id);
        EXPECT_GT(occurrences(tests, '"' + id + '"') + occurrences(tests, '[' + id + ']'), 0U)
            << id;
    }
}

TEST(Catalogue, IdsAreUniqueAndCodesExist) {
    std::set<std::string_view> ids;
    for (const findings::Rule* rule : all_rules()) {
        EXPECT_TRUE(ids.insert(rule->id).second) << rule->id;
        EXPECT_THAT(std::string(rule->explanation), testing::EndsWith("."));
        for (const std::string_view code : split(rule->status, ", "))
            EXPECT_TRUE(api::find_value(api::Group::status, code)) << code;
    }
}

} // namespace
} // namespace clshim::test
