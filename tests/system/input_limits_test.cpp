// Input past a limit of docs/limits.md is refused by name, with less memory than it would take.
#include <filesystem>

#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class UnderAMemoryCap : public testing::Test {
protected:
    static Outcome capped(const Words& arguments) {
        return run(Words{"prlimit", "--as=800000000", clshim_program} + arguments);
    }
    static std::string build(const Words& scenario) {
        return capped(Words{"mock", "--", program("oversized")} + scenario).out;
    }
    static void expect_refusal(const Words& arguments, const std::string& cause) {
        const Outcome outcome = capped(arguments);
        EXPECT_EQ(outcome.exit_code, 2) << outcome;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
    // It takes no room on the disk.
    std::string huge(const std::string& name) const {
        std::string path = scratch.write(name, "");
        std::filesystem::resize_file(path, std::size_t{16} << 30);
        return path;
    }
    static std::string repeated(const std::string& text, int count) {
        std::string all;
        while (count-- > 0) all += text;
        return all;
    }

    const Scratch scratch;
};

TEST_F(UnderAMemoryCap, ASourceOrAHeader) {
    EXPECT_THAT(build({"source"}), StartsWith("-11 error: the source is too large"));
    EXPECT_THAT(build({"include", huge("table.h")}),
                AllOf(HasSubstr("table.h is too large"), HasSubstr("limit of 256 MiB")));
    EXPECT_THAT(build({"many_places"}), HasSubstr("limit of 100000 look-ups"));
}

TEST_F(UnderAMemoryCap, MacrosThatGrowWithoutEnd) {
    EXPECT_THAT(build({"macros"}),
                AllOf(StartsWith("-11 "), HasSubstr("a build may use 4 GiB of memory")));
}

TEST_F(UnderAMemoryCap, BuildOptions) {
    EXPECT_EQ(build({"options"}), "-43 error: the options are longer than the limit of 4 MiB\n");
}

TEST_F(UnderAMemoryCap, AFileThatAnOptionNames) {
    for (const char* option : {"--device", "--suppress", "--driver"})
        expect_refusal({"mock", option, huge("file.icd"), "--", "true"}, "larger than the limit");
}

TEST_F(UnderAMemoryCap, AProfile) {
    const auto show = [&](const std::string& text) {
        return Words{"devices", "show", scratch.write("device", text)};
    };
    const std::string long_value(2 << 20, 'x');
    expect_refusal(show("clshim_profile = 1\n" + repeated("image_formats +=\n", 1001)),
                   "at most 1000 values");
    expect_refusal(show("clshim_profile = 1\nCL_DEVICE_NAME = " + long_value), "longer than 32768");
    expect_refusal(show(repeated("Device Name  A\n", 257)), "more than 256 platforms or devices");
    // Each device has a copy of its platform, and each version a copy of its name.
    expect_refusal(show("Platform Name  " + long_value + long_value.substr(9000) + '\n' +
                        repeated("Device Name  A\n", 256)),
                   ":1: CL_PLATFORM_NAME: it is longer than 32768");
    expect_refusal(show(R"({"platforms": [{"CL_PLATFORM_EXTENSIONS_WITH_VERSION": {")" +
                        long_value + R"(": {)" + repeated(R"("raw": 1,)", 100'000)),
                   "longer than 32768");
}

// These have no limit, and are read a piece at a time.
TEST_F(UnderAMemoryCap, AFileThatIsNoTraceOrCapture) {
    expect_refusal({"show", huge("a.clshim")}, "not a clshim trace");
    expect_refusal({"mock", "--results", huge("a.capture"), "--", "true"}, "capture");
}

} // namespace
} // namespace clshim::test
