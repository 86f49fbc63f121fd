#include <sys/mman.h>

#include <gtest/gtest.h>

#include "core/support/memory_probe.hpp"
#include "core/support/text.hpp"

namespace clshim {
namespace {

TEST(Text, NearestFindsASlipAndNothingElse) {
    EXPECT_EQ(nearest("ouput", {"log", "output"}), "output");
    EXPECT_EQ(nearest("elephant", {"log", "output"}), "");
}

TEST(Text, PrintableEscapesWhatCouldSteerATerminal) {
    EXPECT_EQ(printable("é\x1b[2J\xff\xc2\x9b\n"), "é\\x1b[2J\\xff\\xc2\\x9b\\n");
    EXPECT_EQ(printable("a\n\tb", true), "a\n\tb");
}

TEST(MemoryProbe, StopsAtAnUnreadablePage) {
    const auto page = static_cast<std::size_t>(getpagesize());
    auto* block =
        static_cast<char*>(mmap(nullptr, 3 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    ASSERT_EQ(mprotect(block + 2 * page, page, PROT_NONE), 0);
    EXPECT_TRUE(readable(block + 1, 2 * page - 1));
    EXPECT_FALSE(readable(block + 1, 2 * page));
    EXPECT_FALSE(readable(block, SIZE_MAX));
    EXPECT_FALSE(readable(nullptr, 1));
    munmap(block, 3 * page);
}

} // namespace
} // namespace clshim
