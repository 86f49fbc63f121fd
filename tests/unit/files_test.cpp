#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <future>

#include <gtest/gtest.h>

#include "core/support/files.hpp"

namespace clshim {
namespace {

TEST(Files, ANonBlockingPipeGetsEveryByte) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const Descriptor reading(ends[0]);
    Descriptor writing(ends[1]);
    fcntl(writing.get(), F_SETFL, O_NONBLOCK);
    const std::string text(8 << 20, 'x');
    auto written = std::async(std::launch::async,
                              [&] { return write_all(Descriptor(writing.release()).get(), text); });
    std::size_t size = 0;
    std::array<char, 512> block{};
    while (const ssize_t count = read(reading.get(), block.data(), block.size())) size += count;
    EXPECT_TRUE(written.get());
    EXPECT_EQ(size, text.size());
}

TEST(Files, NoneTakesThePlaceOfAClosedStandardStream) {
    const auto host = [] {
        close(STDOUT_FILENO);
        _exit(open_file("/dev/null", O_WRONLY).get() > STDERR_FILENO ? 0 : 1);
    };
    EXPECT_EXIT(host(), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace clshim
