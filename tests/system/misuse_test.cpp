// The corpus in tests/misuse: each mistake is explained, and no correct twin is accused.
#include <algorithm>

#include <gmock/gmock.h>

#include "core/api/enums.hpp"
#include "core/support/text.hpp"
#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

struct Misuse {
    std::string name;
    std::string kind;
    std::string call;
    std::string error;
};

std::vector<Misuse> corpus() {
    std::vector<Misuse> cases;
    for (const std::string& line : lines(run({program("misuse"), "--list"}).out)) {
        const auto columns = split(line, "\t");
        const Words words(columns.begin(), columns.end());
        cases.push_back({words.at(0), words.at(1), words.at(2), words.at(3)});
    }
    return cases;
}

struct Setting {
    std::string verb;
    std::string level;
};
void PrintTo(const Setting& setting, std::ostream* stream) {
    *stream << setting.verb << '_' << setting.level;
}

class Corpus : public testing::TestWithParam<Setting> {
protected:
    struct Twin {
        Outcome outcome;
        Words accusations; // Errors and warnings, each from its headline's first word.
    };

    static Twin run_twin(const Misuse& misuse, const std::string& twin) {
        // This twin never ends, and its finding comes before it blocks.
        const bool hangs = misuse.name == "sync_user_event_never_set" && twin == "bug";
        Twin result{
            clshim(Words{GetParam().verb, "--check", GetParam().level, "--log", "off", "--"} +
                   (hangs ? Words{"timeout", "2"} : Words{}) +
                   Words{program("misuse"), misuse.name, twin})};
        bool accusing = false;
        for (const std::string& line : lines(result.outcome.err)) {
            if (!line.starts_with(' ')) {
                accusing =
                    line.starts_with("clshim: error: ") || line.starts_with("clshim: warning: ");
                if (accusing) result.accusations.push_back(line.substr(line.find(" cl") + 1));
            } else if (accusing) {
                result.accusations.back() += line;
            }
        }
        return result;
    }

    // As the finding's own call or as a related one.
    static bool names(const Twin& twin, const std::string& call) {
        return std::ranges::any_of(twin.accusations, [&](const std::string& finding) {
            return finding.starts_with(call + ' ') ||
                   occurrences(finding, " by " + call + " at ") != 0;
        });
    }

    const std::vector<Misuse> cases = corpus();
};

TEST_P(Corpus, EachMistakeIsExplained) {
    ASSERT_EQ(cases.size(), 66U);
    Words missed;
    for (const Misuse& misuse : cases) {
        const Twin twin = run_twin(misuse, "bug");
        if (!names(twin, misuse.call)) missed.push_back(misuse.name);
        if (GetParam().verb != "mock" || misuse.error == "-") continue;
        const Words printed = lines(twin.outcome.out);
        ASSERT_FALSE(printed.empty()) << misuse.name << twin.outcome;
        const cl_int status = std::stoi(printed.back().substr(std::string("status=").size()));
        EXPECT_EQ(api::status_text(status), misuse.error) << misuse.name;
    }
    const Words need_the_allocator_or_digests{"buf_copy_host_block_too_small",
                                              "buf_use_host_block_too_small",
                                              "buf_use_host_freed",
                                              "read_host_block_too_small",
                                              "map_for_read_then_written",
                                              "sync_write_source_changed",
                                              "sync_read_target_freed"};
    EXPECT_THAT(missed, testing::IsSubsetOf(
                            GetParam().level == "deep" ? Words{} : need_the_allocator_or_digests));
}

TEST_P(Corpus, NoCorrectTwinIsAccused) {
    ASSERT_EQ(cases.size(), 66U);
    for (const Misuse& misuse : cases) {
        const Twin twin = run_twin(misuse, "ok");
        EXPECT_EQ(twin.outcome.exit_code, 0) << misuse.name << twin.outcome;
        EXPECT_THAT(twin.accusations, testing::IsEmpty()) << misuse.name;
    }
}

TEST(WithChecksOff, TheMockReturnsTheSameCodesAndSaysNothing) {
    for (const Misuse& misuse : corpus()) {
        // The others have no code in the specification, and some of them hang or corrupt memory.
        if (misuse.error == "-" && misuse.name != "arg_buffer_released") continue;
        const auto with = [&](const std::string& level) {
            return clshim({"mock", "--check", level, "--", program("misuse"), misuse.name, "bug"});
        };
        const Outcome unchecked = with("off");
        EXPECT_EQ(unchecked.out, with("default").out) << misuse.name;
        EXPECT_EQ(unchecked.err, "") << misuse.name;
    }
}

INSTANTIATE_TEST_SUITE_P(Misuse, Corpus,
                         testing::Values(Setting{"mock", "default"}, Setting{"mock", "deep"},
                                         Setting{"trace", "default"}, Setting{"trace", "deep"}));

} // namespace
} // namespace clshim::test
