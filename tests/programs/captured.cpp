// Launches that are hard to capture. Each argument names a case, which prints what its kernels
// gave.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <map>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

namespace {

using Numbers = std::vector<cl_uint>;
constexpr std::size_t count = 256;
constexpr std::size_t bytes = count * sizeof(cl_uint);

const std::string source = R"(typedef struct { char c; int i; } Gapped;
kernel void scale(global const uint* in, global uint* out, uint factor) {
    out[get_global_id(0)] = in[get_global_id(0)] * factor;
}
kernel void add(global uint* sum, uint term) { sum[get_global_id(0)] += term; }
kernel void pair(global uint* a, global uint* b) { a[0] += 1; b[0] *= 2; }
kernel void padded(global int* out, Gapped g, int3 v) { *out = g.c + g.i + v.x + v.z; }
kernel void place(global ulong* out) { *out = (ulong)out; }
kernel void flip(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(out, at, read_imageui(in, sampler, at.yx + 1) + 1);
}
)";

cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_program program;

void check(cl_int status) {
    if (status != CL_SUCCESS) std::printf("error %d\n", status);
}

std::string variable(const char* name, const std::string& otherwise = "") {
    return getenv(name) != nullptr ? getenv(name) : otherwise;
}

cl_program from_source(const std::string& text) {
    const char* start = text.c_str();
    return clCreateProgramWithSource(context, 1, &start, nullptr, nullptr);
}

cl_program built(cl_program unbuilt, const std::string& options = "") {
    check(clBuildProgram(unbuilt, 0, nullptr, options.c_str(), nullptr, nullptr));
    return unbuilt;
}

struct Svm {
    void* pointer;
};
void set(cl_kernel kernel, cl_uint index, Svm svm) {
    check(clSetKernelArgSVMPointer(kernel, index, svm.pointer));
}
template <class T>
void set(cl_kernel kernel, cl_uint index, const T& value) {
    check(clSetKernelArg(kernel, index, sizeof value, &value));
}

struct Launch {
    const char* name;
    std::size_t items = count;
    cl_command_queue on = queue;
    cl_event after = nullptr;
    cl_event* event = nullptr;
    cl_program of = program;

    template <class... Args>
    void operator()(const Args&... args) const {
        cl_kernel kernel = clCreateKernel(of, name, nullptr);
        cl_uint index = 0;
        (set(kernel, index++, args), ...);
        const std::array range{items, items};
        check(clEnqueueNDRangeKernel(on, kernel, std::strcmp(name, "flip") == 0 ? 2 : 1, nullptr,
                                     range.data(), nullptr, after ? 1 : 0, after ? &after : nullptr,
                                     event));
        clReleaseKernel(kernel);
    }
};

Numbers counting(cl_uint from = 0) {
    Numbers numbers(count);
    std::iota(numbers.begin(), numbers.end(), from);
    return numbers;
}

cl_mem buffer(Numbers numbers = {}, cl_mem_flags flags = 0) {
    return clCreateBuffer(context, flags | (numbers.empty() ? 0 : CL_MEM_COPY_HOST_PTR), bytes,
                          numbers.empty() ? nullptr : numbers.data(), nullptr);
}

void show(const char* label, const Numbers& numbers) {
    const auto hash = std::accumulate(numbers.begin(), numbers.end(), 0U,
                                      [](cl_uint sum, cl_uint next) { return sum * 31 + next; });
    std::printf("%s: %u %u ... %u, hash %08x\n", label, numbers[0], numbers[1], numbers.back(),
                hash);
}

void show(const char* label, cl_mem mem) {
    Numbers numbers(count);
    check(clEnqueueReadBuffer(queue, mem, CL_TRUE, 0, bytes, numbers.data(), 0, nullptr, nullptr));
    show(label, numbers);
}

void plain() {
    Numbers input = counting();
    input[5] += std::stoi(variable("INPUT", "0"));
    cl_mem out = buffer();
    cl_event event = nullptr;
    Launch{"scale", std::stoul(variable("ITEMS", "256")), queue, nullptr,
           &event}(buffer(input), out, std::stoi(variable("FACTOR", "3")));
    check(clWaitForEvents(1, &event));
    show("plain", out);
}

void killed() {
    plain();
    std::fflush(stdout);
    if (!variable("DIE").empty()) raise(SIGKILL);
}

// Tests that share an output, as those of a fixture do. The second leaves half of it alone.
void reuse(cl_uint factor, std::size_t items) {
    static cl_mem out = buffer();
    Launch{"scale", items}(buffer(counting()), out, factor);
    show("reused", out);
}

void gated() {
    cl_command_queue unordered = clCreateCommandQueue(
        context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
        nullptr);
    cl_event gate = clCreateUserEvent(context, nullptr);
    cl_mem sum = buffer(counting());
    cl_event last = gate;
    // More than the capture keeps under way without waiting.
    for (int i = 0; i < 300; ++i) Launch{"add", count, unordered, last, &last}(sum, i);
    cl_mem other = buffer(counting(7));
    cl_event free_running = nullptr;
    Launch{"add", count, queue, nullptr, &free_running}(other, 1);
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clFlush(unordered));
    Launch{"scale", count, queue, last}(sum, other, 2);
    show("gated", other);

    cl_command_type type = 0;
    cl_ulong end = 0;
    check(clGetEventInfo(last, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr));
    check(clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
    std::printf("command %#x, timed %d\n", type, end != 0);
}

// The second launch must not wait for the first one's gate, which opens only after it.
void overtaking() {
    cl_command_queue unordered =
        clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
    const std::array gates{clCreateUserEvent(context, nullptr),
                           clCreateUserEvent(context, nullptr)};
    const std::array sums{buffer(counting()), buffer(counting(7))};
    std::array<cl_event, 2> done{};
    for (const int i : {0, 1}) Launch{"add", count, unordered, gates[i], &done[i]}(sums[i], i + 1);
    for (const int i : {1, 0}) {
        check(clSetUserEventStatus(gates[i], CL_COMPLETE));
        check(clWaitForEvents(1, &done[i]));
        show("overtaking", sums[i]);
    }
}

// The failure overtakes the capture's own commands, whose events and memory have to outlast it.
void cancelled() {
    cl_event held = clCreateUserEvent(context, nullptr);
    cl_event gate = clCreateUserEvent(context, nullptr);
    cl_event done = nullptr;
    cl_mem sum = buffer(counting());
    check(clEnqueueMarkerWithWaitList(queue, 1, &held, nullptr));
    Launch{"add", count, queue, gate, &done}(sum, 2);
    check(clSetUserEventStatus(gate, -1));
    std::printf("%d\n", clWaitForEvents(1, &done));
    check(clSetUserEventStatus(held, CL_COMPLETE));
    clFinish(queue);
    Launch{"add"}(sum, 1);
    show("cancelled", sum);
}

// A launch that the driver refuses must leave nothing in the queue that waits for its gate.
void refused() {
    cl_event gate = clCreateUserEvent(context, nullptr);
    cl_mem sum = buffer(counting());
    cl_kernel kernel = clCreateKernel(program, "add", nullptr);
    set(kernel, 0, sum);
    set(kernel, 1, 1);
    const std::size_t group = 100;
    std::printf("%d\n", clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, &group, 1, &gate,
                                               nullptr));
    Launch{"add"}(sum, 2);
    show("refused", sum);
    check(clSetUserEventStatus(gate, CL_COMPLETE));
}

// Two queues each fill a half of one buffer. HALF leaves the other queue's launch out.
void halves(cl_event gate) {
    cl_program slow = built(from_source(R"(kernel void fill(volatile global uint* p, uint from) {
        for (int i = 0; i < 20000000; ++i) p[from + i % 128] += 1;
    })"));
    const std::array queues{queue, clCreateCommandQueue(context, device, 0, nullptr)};
    cl_mem whole = buffer(Numbers(count));
    for (cl_uint half = 0; half < (variable("HALF").empty() ? 2 : 1); ++half)
        Launch{"fill", 1, queues[half], gate, nullptr, slow}(whole, half * 128);
    if (gate != nullptr) check(clSetUserEventStatus(gate, CL_COMPLETE));
    for (cl_command_queue each : queues) clFinish(each);
    show("halves", whole);
}

void threads() {
    cl_mem sum = buffer(counting());
    std::array<std::thread, 4> workers;
    for (std::thread& worker : workers)
        worker = std::thread([sum] {
            for (int i = 0; i < 25; ++i) Launch{"add"}(sum, 1);
        });
    for (std::thread& worker : workers) worker.join();
    show("threads", sum);
}

void storage() {
    cl_mem hidden = buffer({}, CL_MEM_HOST_NO_ACCESS);
    static Numbers host = counting(9);
    cl_mem shared = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, host.data(), nullptr);
    cl_mem in = buffer(counting(), CL_MEM_READ_ONLY);
    void* mapped =
        clEnqueueMapBuffer(queue, in, CL_TRUE, CL_MAP_READ, 0, bytes, 0, nullptr, nullptr, nullptr);
    Launch{"scale", count / 2}(in, hidden, 5);
    Launch{"scale"}(hidden, shared, 2);
    check(clEnqueueUnmapMemObject(queue, in, mapped, 0, nullptr, nullptr));
    show("storage", shared);
    cl_mem_flags flags = 0;
    check(clGetMemObjectInfo(hidden, CL_MEM_FLAGS, sizeof flags, &flags, nullptr));
    std::printf("copied %d\n", (flags & CL_MEM_COPY_HOST_PTR) != 0);
}

// Equal contents give different results when the arguments are the same memory.
void aliases() {
    cl_mem a = buffer(Numbers(count, 1));
    cl_mem b = buffer(Numbers(count, 1));
    Launch{"pair", 1}(a, b);
    show("apart", a);
    cl_mem whole = buffer(Numbers(count, 1));
    Launch{"pair", 1}(whole, whole);
    show("same", whole);
    const cl_buffer_region region{bytes / 2, bytes / 2};
    cl_mem half = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    Launch{"pair", 1}(half, whole);
    Launch{"add", count / 2}(half, 4);
    show("part", whole);
}

void padding() {
    struct {
        char c;
        int i;
    } gapped;
    std::memset(&gapped, getpid(), sizeof gapped);
    gapped.c = 1;
    gapped.i = 20;
    cl_mem out = buffer();
    Launch{"padded", 1}(out, gapped, cl_int3{{300, 0, 4000, getpid()}});
    show("padding", out);
}

void images() {
    constexpr std::size_t side = 8;
    static Numbers pixels = counting();
    for (std::size_t row = 0; row < side; ++row) pixels[row * 2 * side + side] = getpid(); // A gap.
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc desc{CL_MEM_OBJECT_IMAGE2D, side, side};
    cl_mem out = clCreateImage(context, CL_MEM_WRITE_ONLY, &format, &desc, nullptr, nullptr);
    desc.image_row_pitch = 2 * side * sizeof(cl_uint);
    cl_mem in = clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, &format, &desc,
                              pixels.data(), nullptr);
    for (const cl_addressing_mode mode : {CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP_TO_EDGE}) {
        Launch{"flip",
               side}(in, clCreateSampler(context, CL_FALSE, mode, CL_FILTER_NEAREST, nullptr), out);
        Numbers result(side * side);
        const std::array<std::size_t, 3> origin{}, region{side, side, 1};
        check(clEnqueueReadImage(queue, out, CL_TRUE, origin.data(), region.data(), 0, 0,
                                 result.data(), 0, nullptr, nullptr));
        show("image", result);
    }
}

void svm() {
    auto* shared = static_cast<cl_uint*>(clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, 0));
    Numbers numbers = counting();
    check(
        clEnqueueSVMMemcpy(queue, CL_TRUE, shared, numbers.data(), bytes / 2, 0, nullptr, nullptr));
    Launch{"scale", count / 2}(Svm{shared}, Svm{shared + count / 2}, 7);
    check(clEnqueueSVMMemcpy(queue, CL_TRUE, numbers.data(), shared, bytes, 0, nullptr, nullptr));
    show("svm", numbers);
}

void pointers() {
    Launch{"place", 1}(Svm{clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, 0)});
    clFinish(queue);
}

void run_add_of(cl_program other, const char* label) {
    cl_mem sum = buffer(counting());
    Launch{.name = "add", .of = other}(sum, 2);
    show(label, sum);
}

void linked() {
    const std::array parts{
        from_source("uint term(void) { return " + variable("TERM_VALUE", "5") + "; }"),
        from_source(
            "#include \"term.h\"\nkernel void add(global uint* p, uint n) { *p += n * term(); }")};
    cl_program header = from_source("uint term(void);");
    const char* name = "term.h";
    for (cl_program part : parts)
        check(clCompileProgram(part, 0, nullptr, "", 1, &header, &name, nullptr, nullptr));
    cl_mem sum = buffer();
    Launch{.name = "add",
           .items = 1,
           .of = clLinkProgram(context, 0, nullptr, "", 2, parts.data(), nullptr, nullptr,
                               nullptr)}(sum, 2);
    show("linked", sum);
}

void cached() {
    std::ifstream file(variable("BINARY"));
    std::vector<unsigned char> binary(std::istreambuf_iterator<char>(file), {});
    std::size_t size = binary.size();
    if (binary.empty()) {
        check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
        binary.resize(size);
        unsigned char* place = binary.data();
        check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof place, &place, nullptr));
        std::ofstream(variable("BINARY")) << std::string(binary.begin(), binary.end());
    }
    const unsigned char* start = binary.data();
    run_add_of(
        built(clCreateProgramWithBinary(context, 1, &device, &size, &start, nullptr, nullptr)),
        "cached");
}

void rebuilt() {
    cl_program other =
        from_source("kernel void add(global uint* p, uint n) { p[get_global_id(0)] = n * N; }");
    for (const char* options : {"-DN=1", "-DN=2"}) run_add_of(built(other, options), "rebuilt");
}

void printing() {
    run_add_of(built(from_source(
                   "kernel void add(global uint* p, uint n) {"
                   " p[get_global_id(0)] = n; if (get_global_id(0) == 0) printf(\"hello\\n\"); }")),
               "printing");
}

// The address of a buffer stands in for a race: the same launch gives another output each time.
void racing() {
    for (int i = 0; i < 3; ++i) {
        cl_mem out = buffer();
        Launch{"place", 1}(out);
        Launch{"add"}(out, i + std::stoi(variable("TERM_VALUE", "0")));
        show("racing", out);
    }
}

void limits() {
    cl_kernel kernel = clCreateKernel(program, "add", nullptr);
    cl_ulong size = 0;
    check(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof size, &size,
                                   nullptr));
    std::printf("private memory %lu\n", static_cast<unsigned long>(size));
}

} // namespace

int main(int argc, char** argv) {
    const std::map<std::string, void (*)()> cases{
        {"plain", plain},
        {"killed", killed},
        {"gated", gated},
        {"overtaking", overtaking},
        {"cancelled", cancelled},
        {"refused", refused},
        {"halves", [] { halves(nullptr); }},
        {"gated-halves", [] { halves(clCreateUserEvent(context, nullptr)); }},
        {"threads", threads},
        {"storage", storage},
        {"aliases", aliases},
        {"padding", padding},
        {"images", images},
        {"svm", svm},
        {"pointers", pointers},
        {"linked", linked},
        {"cached", cached},
        {"rebuilt", rebuilt},
        {"printing", printing},
        {"racing", racing},
        {"limits", limits},
        {"double", [] { reuse(2, count); }},
        {"triple", [] { reuse(3, count); }},
        {"half", [] { reuse(0, count / 2); }},
    };
    cl_platform_id platform = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    program = built(from_source(source + variable("MORE_SOURCE")), variable("OPTIONS"));
    for (int i = 1; i < argc; ++i) cases.at(argv[i])();
}
