// Installed or unpacked anywhere, in a path with spaces too, clshim does its main jobs.
#include <filesystem>

#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;

void expect_main_jobs(const std::string& prefix) {
    const std::string installed = prefix + "/bin/clshim";
    const Outcome mocked = run({installed, "mock", "--", program("demo")});
    EXPECT_EQ(mocked.out, "launched a kernel on clshim generic GPU\n") << mocked;
    EXPECT_THAT(mocked.err, HasSubstr("at upload_keys (demo.c:"));
    for (const char* via : {"preload", "icd", "layer"}) {
        const Outcome traced = run({installed, "trace", "--via", via, "--", program("reduction")});
        EXPECT_THAT(traced.out, HasSubstr("is correct")) << traced;
        EXPECT_EQ(occurrences(traced.err, "clEnqueueNDRangeKernel("), 3U);
    }
}

void expect_mock_by_variable(const std::string& prefix) {
    EXPECT_THAT(run({"clinfo", "-l"}, {"OCL_ICD_VENDORS=" + prefix + "/share/clshim/vendors/"}).out,
                HasSubstr("clshim generic GPU"));
}

std::string package(const Scratch& scratch, const std::string& generator,
                    const std::string& extension) {
    const Outcome packed = run({"cpack", "--config", BINARY_DIR "/CPackConfig.cmake", "-G",
                                generator, "-B", scratch.path()});
    EXPECT_EQ(packed.exit_code, 0) << packed;
    for (const auto& entry : std::filesystem::directory_iterator(scratch.path())) {
        if (entry.path().extension() == extension) return entry.path();
    }
    return "";
}

TEST(Install, WithAPrefix) {
    const Scratch prefix;
    ASSERT_EQ(run({"cmake", "--install", BINARY_DIR, "--prefix", prefix.path()}).exit_code, 0);
    expect_mock_by_variable(prefix.path());
    expect_main_jobs(prefix.path());
    EXPECT_THAT(contents(prefix / "share/man/man1/clshim.1"), HasSubstr("\\-\\-device"));

    const auto complete = [&](const std::string& words) {
        return run({"bash", "-c",
                    R"(source "$0"; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _clshim; echo "${COMPREPLY[*]}")",
                    prefix / "share/bash-completion/completions/clshim", words})
            .out;
    };
    EXPECT_EQ(complete("clshim tr"), "trace\n");
    EXPECT_EQ(complete("clshim trace --vi"), "--via\n");
    EXPECT_EQ(complete("clshim mock --check de"), "default deep\n");
}

TEST(Install, FromTheTarball) {
    const Scratch scratch;
    const Scratch prefix;
    ASSERT_EQ(run({"tar", "-xf", package(scratch, "TGZ", ".gz"), "-C", prefix.path(),
                   "--strip-components=1"})
                  .exit_code,
              0);
    expect_main_jobs(prefix.path());
    EXPECT_EQ(run({prefix / "bin/clshim", "doctor"}).exit_code, 0);
    expect_mock_by_variable(prefix.path());
}

TEST(Install, TheDebianPackageDoesNotRegisterTheMock) {
    const Scratch scratch;
    const Scratch root;
    ASSERT_EQ(
        run({"dpkg-deb", "--extract", package(scratch, "DEB", ".deb"), root.path()}).exit_code, 0);
    EXPECT_FALSE(std::filesystem::exists(root / "etc"));
    EXPECT_EQ(contents(root / "usr/share/clshim/vendors/clshim.icd"), "/usr/lib/libclshim.so\n");
    expect_main_jobs(root / "usr");
}

TEST(Install, WithoutClangTracingWorksAndTheMockSaysWhatToInstall) {
    const Scratch empty;
    const Words no_clang{"CLSHIM_CLANG=" + empty / "clang"};
    const Outcome traced =
        clshim({"trace", "--strict", "--log", "off", "--", program("reduction")}, no_clang);
    EXPECT_EQ(traced.exit_code, 0) << traced;
    const Outcome mocked = clshim({"mock", "--", program("reduction")},
                                  no_clang + Words{"XDG_CACHE_HOME=" + empty.path()});
    EXPECT_NE(mocked.exit_code, 0);
    EXPECT_THAT(mocked.err, testing::ContainsRegex("[Ii]nstall.*clang")) << mocked;
}

} // namespace
} // namespace clshim::test
