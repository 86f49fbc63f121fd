#include <gtest/gtest.h>

#include <random>

#include "core/results/reader.hpp"
#include "core/results/writer.hpp"
#include "core/support/error.hpp"
#include "tests/support/run.hpp"

namespace clshim::results {
namespace {

class CaptureFile : public testing::Test {
protected:
    static std::string noise(std::size_t size) {
        std::mt19937 random(1);
        std::string bytes(size, '\0');
        for (char& byte : bytes) byte = static_cast<char>(random());
        return bytes;
    }
    static Digest add(Writer& to, std::string_view bytes) {
        Writer::Batch batch(to);
        const Digest id = batch.add_content(bytes);
        batch.commit();
        return id;
    }
    std::string read_back(const Digest& id) const {
        const Reader reader(path, Reader::Check::all);
        const Content content = reader.content(id);
        std::string bytes;
        for (std::size_t i = 0; i < content.chunks.size(); ++i) bytes += reader.unpack(content, i);
        return bytes;
    }

    test::Scratch scratch;
    const std::string path = scratch / "file";
    Writer writer{path};
};

TEST_F(CaptureFile, ContentsShareTheirEqualChunksAcrossWriters) {
    const std::string first = noise(3 * Content::chunk_size + 5);
    std::string second = first;
    second.back() ^= 1;
    Writer other(path);
    const Digest first_id = add(writer, first);
    const Digest second_id = add(other, second);
    const std::string zeros(16 * Content::chunk_size, '\0');
    EXPECT_TRUE(read_back(add(writer, zeros)) == zeros);
    EXPECT_TRUE(read_back(first_id) == first);
    EXPECT_TRUE(read_back(second_id) == second);
    EXPECT_LT(test::contents(path).size(), first.size() + 2048);
}

TEST_F(CaptureFile, WhatWasNotCommittedIsIgnoredAndThenReplaced) {
    const Digest kept = add(writer, "kept");
    const Digest lost = Writer::Batch(writer).add_content(noise(1000));
    EXPECT_EQ(read_back(kept), "kept");
    EXPECT_THROW(read_back(lost), Error);
    Writer other(path);
    EXPECT_EQ(read_back(add(other, "later")), "later");
    EXPECT_EQ(read_back(add(writer, noise(1000))), noise(1000));
}

TEST_F(CaptureFile, EveryFlippedByteAndEveryCutIsRefused) {
    add(writer, noise(100));
    const std::string sound = test::contents(path);
    for (std::size_t at = 0; at < sound.size(); ++at) {
        std::string flipped = sound;
        flipped[at] ^= 1;
        EXPECT_THROW(Reader(scratch.write("flipped", flipped), Reader::Check::all), Error) << at;
        EXPECT_THROW(Reader(scratch.write("cut", sound.substr(0, at)), Reader::Check::all), Error)
            << at;
    }
}

TEST_F(CaptureFile, AContentCannotClaimMoreOrLessThanItsChunksHold) {
    const Content real = Content::of(noise(100));
    add(writer, noise(100));
    for (const std::uint64_t size : {std::uint64_t{10}, std::uint64_t{200}, UINT64_MAX}) {
        const Content lying{size, real.chunks};
        {
            Writer::Batch batch(writer);
            batch.add(Record::content, lying.digest(), encoded(lying));
            batch.commit();
        }
        EXPECT_THROW(read_back(lying.digest()), Error) << size;
    }
}

} // namespace
} // namespace clshim::results
