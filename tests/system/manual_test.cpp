// The manual is true: its sh blocks run, its links lead somewhere, and its table of settings is
// current.
#include <filesystem>

#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> manual_pages() {
    std::vector<fs::path> pages{SOURCE_DIR "/README.md"};
    for (const auto& entry : fs::directory_iterator(SOURCE_DIR "/docs")) {
        if (entry.path().extension() == ".md") pages.push_back(entry.path());
    }
    return pages;
}

Words parts_between(const std::string& text, const std::string& open, const std::string& close) {
    Words parts;
    for (auto at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
        at += open.size();
        parts.push_back(text.substr(at, text.find(close, at) - at));
    }
    return parts;
}

TEST(Manual, ItsCommandsRun) {
    std::size_t blocks = 0;
    for (const fs::path& page : manual_pages()) {
        const Scratch here;
        fs::create_symlink(program("one_kernel"), here / "app");
        fs::create_directory_symlink(BINARY_DIR, here / "PREFIX");
        const std::string devices =
            clshim({"mock", "--device", "nvidia-h200", "--device", "amd-rx7900xtx", "--", "clinfo"})
                .out;
        here.write("bug-report.txt", devices);
        for (const std::string& block : parts_between(contents(page), "```sh\n", "```")) {
            const Outcome outcome = run({"bash", "-ec", "cd \"$0\"; PATH=\"$1:$PATH\"\n" + block,
                                         here.path(), BINARY_DIR "/bin"});
            EXPECT_EQ(outcome.exit_code, 0) << page << '\n' << block << outcome;
            ++blocks;
        }
    }
    EXPECT_GE(blocks, 10U);
}

TEST(Manual, ItsLinksLeadSomewhereAndTheReadmeListsEveryPage) {
    const std::string readme = contents(SOURCE_DIR "/README.md");
    for (const fs::path& page : manual_pages()) {
        for (const std::string& link : parts_between(contents(page), "](", ")")) {
            if (link.find_first_of(": ") != std::string::npos) continue;
            EXPECT_TRUE(fs::exists(page.parent_path() / link.substr(0, link.find('#'))))
                << page << ' ' << link;
        }
        if (page.filename() == "README.md") continue;
        EXPECT_THAT(readme, testing::HasSubstr("(docs/" + page.filename().string() + ')'));
    }
}

TEST(Manual, TheTableOfSettingsIsCurrent) {
    EXPECT_THAT(contents(SOURCE_DIR "/docs/settings.md"),
                testing::HasSubstr(clshim({"--settings-table"}).out));
}

} // namespace
} // namespace clshim::test
