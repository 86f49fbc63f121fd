#include <map>
#include <random>
#include <thread>

#include <gtest/gtest.h>

#include "core/model/handle_table.hpp"

namespace clshim {
namespace {

TEST(HandleTable, AgreesWithAMapUnderRandomChurn) {
    static HandleTable table;
    std::map<Word, Object*> expected;
    std::mt19937_64 random(1);
    for (Word step = 1; step < 100'000; ++step) {
        const Word handle = (random() % 3000 + 1) * 16;
        ASSERT_EQ(table.find(handle), expected[handle]);
        if (random() % 2 == 0) {
            table.insert(handle, expected[handle] = from_word<Object*>(step));
        } else if (expected[handle] != nullptr) {
            table.erase(handle, from_word<Object*>(step));
            ASSERT_EQ(table.find(handle), expected[handle]) << "another object's erasure took it";
            table.erase(handle, std::exchange(expected[handle], nullptr));
        }
    }
    EXPECT_EQ(table.find(0), nullptr);
}

TEST(HandleTable, AReaderNeverMissesAnEntryThatAWriterMoves) {
    static HandleTable table;
    for (Word handle = 1; handle <= 50; ++handle)
        table.insert(handle * 7919, from_word<Object*>(handle));
    const std::jthread writer([](const std::stop_token& stop) {
        for (Word handle = 1'000'000; !stop.stop_requested(); ++handle) {
            table.insert(handle, from_word<Object*>(handle));
            table.erase(handle - 2000, from_word<Object*>(handle - 2000));
        }
    });
    for (Word i = 0; i < 300'000; ++i)
        ASSERT_EQ(to_word(table.find((i % 50 + 1) * 7919)), i % 50 + 1);
}

} // namespace
} // namespace clshim
