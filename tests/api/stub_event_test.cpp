#include <atomic>
#include <thread>

#include "tests/api/stub_fixture.hpp"

namespace clshim::test {
namespace {

class StubEvents : public StubTest {
protected:
    cl_event marker(cl_command_queue in, const std::vector<cl_event>& after = {}) {
        cl_event event = nullptr;
        EXPECT_EQ(clEnqueueMarkerWithWaitList(in, after.size(),
                                              after.empty() ? nullptr : after.data(), &event),
                  CL_SUCCESS);
        return own(event);
    }
    // A command that waits only for what it has to.
    cl_event command(cl_command_queue in) {
        cl_event event = nullptr;
        EXPECT_EQ(clEnqueueFillBuffer(in, new_buffer(1), "x", 1, 0, 1, 0, nullptr, &event),
                  CL_SUCCESS);
        return own(event);
    }
    static void note_status(cl_event /*event*/, cl_int reached, void* list) {
        static_cast<std::vector<cl_int>*>(list)->push_back(reached);
    }
};

TEST_F(StubEvents, AnInOrderQueueHoldsLaterCommandsBack) {
    cl_event gate = new_user_event();
    marker(queue, {gate});
    cl_event later = command(queue);
    EXPECT_GT(status_of(later), CL_RUNNING);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_EQ(status_of(later), CL_COMPLETE);
}

TEST_F(StubEvents, OutOfOrderOnlyABarrierHoldsLaterCommandsBack) {
    cl_command_queue any_order = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = new_user_event();
    marker(any_order, {gate});
    cl_event after_all = marker(any_order);
    EXPECT_EQ(status_of(command(any_order)), CL_COMPLETE);
    ASSERT_CL(clEnqueueBarrierWithWaitList(any_order, 0, nullptr, nullptr));
    cl_event behind = command(any_order);
    EXPECT_GT(status_of(after_all), CL_RUNNING);
    EXPECT_GT(status_of(behind), CL_RUNNING);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_EQ(status_of(after_all), CL_COMPLETE);
    EXPECT_EQ(status_of(behind), CL_COMPLETE);
}

TEST_F(StubEvents, AFailureEndsWhatDependsOnItWhateverElseThatWaitsFor) {
    cl_event failing = new_user_event();
    cl_event slow = new_user_event();
    cl_mem buffer = new_buffer(1);
    const std::array both{failing, slow};
    cl_event fill = nullptr;
    ASSERT_CL(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 1, 2, both.data(), &fill));
    cl_event downstream = marker(new_queue(0), {own(fill)});
    std::vector<cl_int> told;
    ASSERT_CL(clSetEventCallback(downstream, CL_COMPLETE, note_status, &told));

    ASSERT_CL(clSetUserEventStatus(failing, -99));
    EXPECT_EQ(status_of(failing), -99);
    EXPECT_EQ(told, std::vector{CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST});
    ASSERT_CL(clSetUserEventStatus(slow, CL_COMPLETE));
    EXPECT_EQ(read(buffer), Bytes{0});
    char byte = 0;
    EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 1, &byte, 1, &fill, nullptr),
              CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_EQ(clWaitForEvents(1, &downstream), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    take_reports();
}

TEST_F(StubEvents, EachCallbackIsToldTheStatusThatItAskedForOnce) {
    cl_event gate = new_user_event();
    cl_event event = marker(queue, {gate});
    std::vector<cl_int> told;
    for (const cl_int trigger : {CL_SUBMITTED, CL_COMPLETE, CL_RUNNING})
        ASSERT_CL(clSetEventCallback(event, trigger, note_status, &told));
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_CL(clSetEventCallback(event, CL_RUNNING, note_status, &told));
    EXPECT_EQ(told, (std::vector{CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, CL_RUNNING}));
}

TEST_F(StubEvents, ABlockingReadWaitsForAnotherThread) {
    cl_mem buffer = new_buffer(1);
    cl_event gate = new_user_event();
    ASSERT_CL(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 1, 1, &gate, nullptr));
    const std::jthread opener([gate] { clSetUserEventStatus(gate, CL_COMPLETE); });
    EXPECT_EQ(read(buffer), Bytes{'x'});
}

TEST_F(StubEvents, CommandsFromSeveralThreadsNeverOverlapInAnInOrderQueue) {
    static int runs;
    runs = 0;
    const auto count = [](void*) {
        const int before = runs;
        std::this_thread::yield();
        runs = before + 1;
    };
    {
        std::array<std::jthread, 4> threads;
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] {
                for (int i = 0; i < 50; ++i)
                    clEnqueueNativeKernel(queue, count, nullptr, 0, 0, nullptr, nullptr, 0, nullptr,
                                          nullptr);
            });
        }
    }
    ASSERT_CL(clFinish(queue));
    EXPECT_EQ(runs, 200);
}

TEST_F(StubEvents, ProfilingTimesIncrease) {
    cl_command_queue timed = new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_ulong before = 0;
    ASSERT_CL(clGetHostTimer(device, &before));
    cl_event event = marker(timed);
    for (const cl_profiling_info name : {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT,
                                         CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END}) {
        const auto time = ask<cl_ulong>(clGetEventProfilingInfo, event, name);
        EXPECT_GT(time, before);
        before = time;
    }
}

TEST_F(StubEvents, AnUnfinishedCommandHasNoProfilingTimes) {
    cl_event gate = new_user_event();
    cl_event event = marker(new_queue(CL_QUEUE_PROFILING_ENABLE), {gate});
    cl_ulong time = 0;
    EXPECT_EQ(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr),
              CL_PROFILING_INFO_NOT_AVAILABLE);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    take_reports();
}

TEST_F(StubEvents, ANativeKernelGetsACopyOfItsBlockWithTheBuffersAddress) {
    struct Block {
        void* memory;
        char value;
    };
    cl_mem buffer = new_buffer(1);
    Block block{buffer, 'a'};
    const void* location = &block.memory;
    cl_event gate = new_user_event();
    const auto store = [](void* data) {
        const auto* given = static_cast<Block*>(data);
        *static_cast<char*>(given->memory) = given->value;
    };
    ASSERT_CL(clEnqueueNativeKernel(queue, store, &block, sizeof block, 1, &buffer, &location, 1,
                                    &gate, nullptr));
    block = {};
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_EQ(read(buffer), Bytes{'a'});
}

} // namespace
} // namespace clshim::test
