// Programs that end badly, or treat their process roughly. Each counts its work in clFlush calls.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>
#include <vector>

#include "tests/programs/client.hpp"

using namespace client;

namespace {

void flush(int times) {
    for (int i = 0; i < times; ++i) OK(clFlush(queue));
}

// Ends the process while clWaitForEvents is in flight.
void end_while_waiting(void (*end)()) {
    flush(20'000);
    cl_event never = clCreateUserEvent(context, nullptr);
    const std::jthread ender([end, waiter = gettid()] {
        const std::string state = "/proc/self/task/" + std::to_string(waiter) + "/stat";
        for (int asleep = 0; asleep < 20; usleep(2000)) {
            std::string text(512, '\0');
            const int file = ::open(state.c_str(), O_RDONLY);
            REQUIRE(read(file, text.data(), text.size()) > 0 && ::close(file) == 0);
            asleep = text.find(") S") != std::string::npos ? asleep + 1 : 0;
        }
        end();
    });
    clWaitForEvents(1, &never);
}

void crash_in_driver() {
    flush(20'000);
    void* forbidden = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4096, forbidden, nullptr);
}

void work_in_thread() {
    cl_command_queue own = clCreateCommandQueue(context, device, 0, nullptr);
    for (int pass = 0; pass < 20; ++pass) {
        cl_mem buffer = new_buffer();
        cl_event filled = nullptr;
        int value = 0;
        OK(clEnqueueFillBuffer(own, buffer, &pass, sizeof pass, 0, 64, 0, nullptr, &filled));
        OK(clFlush(own));
        OK(clEnqueueReadBuffer(own, buffer, CL_TRUE, 0, sizeof value, &value, 1, &filled, nullptr));
        REQUIRE(value == pass);
        OK(clReleaseEvent(filled));
        OK(clReleaseMemObject(buffer));
    }
    OK(clReleaseCommandQueue(own));
}

void many_threads() {
    std::vector<std::jthread> threads(64);
    for (auto& thread : threads) thread = std::jthread(work_in_thread);
}

void short_threads() {
    for (int i = 0; i < 2000; ++i) std::jthread(flush, 1).join();
}

void chained_callbacks() {
    static std::atomic<int> left = 100;
    static void (*next)(cl_event, cl_int, void*) = [](cl_event done, cl_int, void*) {
        if (done != nullptr) OK(clReleaseEvent(done));
        if (left == 0) return void(--left);
        --left;
        cl_event event = nullptr;
        OK(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event));
        flush(1);
        OK(clSetEventCallback(event, CL_COMPLETE, next, nullptr));
    };
    next(nullptr, 0, nullptr);
    while (left >= 0) std::this_thread::yield();
}

void wait_for(pid_t child) {
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

void forks() {
    std::atomic<bool> stop = false;
    // Whatever locks clshim takes, some fork will find them taken.
    const std::jthread busy([&stop] {
        while (!stop) OK(clReleaseEvent(clCreateUserEvent(context, nullptr)));
    });
    for (int i = 0; i < 20; ++i) {
        const pid_t child = fork();
        if (child == 0 && i % 2 == 0) execl("/proc/self/exe", "rough", "flush", "1", nullptr);
        flush(1);
        if (child == 0) _exit(0);
        wait_for(child);
    }
    stop = true;
}

// The file that it opens afterwards must hold its own text alone.
void close_descriptors() {
    flush(1);
    closefrom(3);
    REQUIRE(chdir("/") == 0);
    std::vector<int> files(8);
    for (int& file : files) file = ::open(argument, O_WRONLY | O_CREAT | O_APPEND, 0600);
    flush(9'999);
    REQUIRE(write(files[0], "mine", 4) == 4);
}

void calls_at_exit() {
    static struct Late {
        ~Late() { flush(1), close(); }
    } late;
    std::atexit([] { flush(1); });
    std::exit(0);
}

void limited_file_size() {
    const rlimit limit{100'000, 100'000};
    REQUIRE(setrlimit(RLIMIT_FSIZE, &limit) == 0);
    flush(100'000);
    std::puts("survived");
}

void interrupt_group() {
    flush(1);
    std::signal(SIGINT, [](int) { _exit(7); });
    kill(getppid(), SIGINT);
    kill(getpid(), SIGINT);
}

} // namespace

int main(int argc, char** argv) {
    return run(argc, argv,
               {{"flush", [] { flush(std::atoi(argument)); }},
                {"kill", [] { end_while_waiting([] { raise(SIGKILL); }); }},
                {"abort", [] { end_while_waiting(std::abort); }},
                {"_exit", [] { end_while_waiting([] { _exit(9); }); }},
                {"crash_in_driver", crash_in_driver},
                {"many_threads", many_threads},
                {"short_threads", short_threads},
                {"chained_callbacks", chained_callbacks},
                {"forks", forks},
                {"close_descriptors", close_descriptors},
                {"calls_at_exit", calls_at_exit},
                {"limited_file_size", limited_file_size},
                {"interrupt", interrupt_group}});
}
