// Reads of bytes that nothing wrote, or that a stubbed kernel should have written.
#include <fmt/core.h>

#include "core/model/lock.hpp"
#include "tracer/hazards/hazards.hpp"
#include "tracer/hazards/rules.hpp"
#include "tracer/hazards/storage.hpp"
#include "tracer/hazards/unwritten.hpp"

namespace clshim::hazards {
namespace {

constinit std::atomic<ResultsSupplied> results_supplied = nullptr;
constinit std::atomic<bool> stubbed_note_given = false;

constexpr std::string_view ways_to_write =
    "write or fill it first, create it with CL_MEM_COPY_HOST_PTR, or check that the kernel that "
    "should produce it was given this object";

void note_stubbed(const Command& command, const std::string& memory, Origin launch) {
    if (stubbed_note_given.exchange(true)) return;
    report_unlocked(
        command,
        {&rule::stubbed_results,
         CL_SUCCESS,
         fmt::format("reads {}, which a stubbed kernel should have written", memory),
         "The mock checks launches but runs no kernel, so these bytes are not its results",
         "for real results, run the kernels with --driver pocl, replay a capture with --results "
         "TRACE, or register a kernel stand-in",
         {{"the kernel was launched", launch}}});
}

[[gnu::noinline]] void check_host_read(const Command& command, const Access& access,
                                       const Storage& storage) {
    const Contents::Survey found = storage.contents.survey(access.area);
    if (found.stubbed) note_stubbed(command, access.mem->label(), storage.stubbed_launch);
    // A map for reading and writing is how many programs fill a new buffer. Several gaps are the
    // padding between rows or records.
    if (found.gaps == 0 || (found.written && found.gaps > 1) || access.writes != Use::no) return;
    // Pinned memory is often mapped just to be the target of other reads.
    const bool pinned =
        command.kind == Command::Kind::map && (access.mem->flags & CL_MEM_ALLOC_HOST_PTR) != 0;
    const std::string read = area_text(access.area, *access.mem);
    report_if_sure(
        command,
        {found.written || pinned ? &rule::read_partly_unwritten : &rule::read_unwritten,
         CL_SUCCESS,
         fmt::format("reads {}bytes that nothing wrote", found.written ? "some " : ""),
         fmt::format("It reads {}, and {} undefined", read,
                     found.written ? area_text(found.gap, *access.mem) + " are" : "they are"),
         found.written ? "read only what was written, and check that each size is in bytes"
                       : std::string(ways_to_write),
         {{access.root->label() + " was created", access.root->created}}});
}

[[gnu::noinline]] void check_kernel_input(const Command& command, const Access& access,
                                          Storage& storage) {
    if (storage.noted_input || storage.contents.survey(access.area).written) return;
    // Through another argument, the kernel may write what it then reads.
    for (const Access& other : command.accesses) {
        if (other.root == access.root && other.writes != Use::no) return;
    }
    storage.noted_input = true;
    report_if_sure(command, {&rule::kernel_reads_unwritten,
                             CL_SUCCESS,
                             fmt::format("reads {}, which nothing wrote", access.mem->label()),
                             fmt::format("{} reads it through {}", actor_text(command),
                                         parameter_text(*command.kernel, *access.parameter)),
                             std::string(ways_to_write),
                             {{access.root->label() + " was created", access.root->created}}});
}

bool is_stubbed(const Kernel& kernel) {
    if (kernel.route != Route::stub || stubbed_note_given) return false;
    const ResultsSupplied supplied = results_supplied;
    return supplied == nullptr || !supplied(kernel);
}

// The launches whose SVM outputs are still unread, by allocation.
struct StubbedSvm : Attachment {
    static constexpr Slot slot = Attachment::hazards;
    std::map<Word, Origin> launches;
};

[[gnu::noinline]] void follow_svm_outputs(const Command& command) {
    const Kernel& kernel = *command.kernel;
    if (kernel.context->svm.empty() || kernel.info == nullptr) return;
    for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
        const Argument& argument = kernel.arguments[i];
        if (argument.given != Argument::Given::svm_pointer ||
            kernel.info->parameters[i].writes == Use::no)
            continue;
        if (const auto* allocation = kernel.context->find_svm(from_word<void*>(argument.word)))
            kernel.context->attach<StubbedSvm>().launches[allocation->first] = command.origin;
    }
}

void follow_launch(const Command& command) {
    const bool stubbed = is_stubbed(*command.kernel);
    if (stubbed) follow_svm_outputs(command);
    for (const Access& access : command.accesses) {
        Storage* storage = storage_of(access);
        if (storage == nullptr) continue;
        if (access.writes == Use::no) {
            if (access.reads == Use::yes && !storage->contents.all(Holds::data))
                check_kernel_input(command, access, *storage);
            continue;
        }
        const bool output = stubbed && (access.mem->flags & CL_MEM_READ_ONLY) == 0;
        if (output) storage->stubbed_launch = command.origin;
        storage->contents.set(access.area, output ? Holds::stubbed : Holds::data);
        ++storage->writers;
    }
}

// Copying undefined bytes is harmless, so the copy only passes on what they hold.
[[gnu::noinline]] void follow_copy(const Access& source, const Access& target) {
    const Storage* from = storage_of(source);
    Storage* to = storage_of(target);
    if (to == nullptr) return;
    ++to->writers;
    if (from == nullptr) return to->contents.set(target.area, Holds::data);
    to->contents.copy(target.area, from->contents, source.area);
    if (from->stubbed_launch) to->stubbed_launch = from->stubbed_launch;
}

} // namespace

void renew_stubbed_note() { stubbed_note_given = false; }

void set_results_supplied(ResultsSupplied supplied) { results_supplied = supplied; }

void follow_contents(const Command& command) {
    if (command.kind == Command::Kind::kernel) return follow_launch(command);
    if (command.kind == Command::Kind::transfer && command.accesses.size() == 2)
        return follow_copy(command.accesses[0], command.accesses[1]);
    for (const Access& access : command.accesses) {
        Storage* storage = storage_of(access);
        if (storage == nullptr) continue;
        if (access.reads == Use::yes && !storage->contents.all(Holds::data))
            check_host_read(command, access, *storage);
        if (access.writes == Use::no) continue;
        storage->contents.set(access.area, Holds::data);
        if (command.kind != Command::Kind::map) ++storage->writers;
    }
}

void check_svm_read(const Invocation& call, const void* pointer) {
    if (call.route != Route::stub || stubbed_note_given) return;
    const ModelLock lock;
    const Context& context = *call.subject->context;
    const auto* stubbed = context.attached<StubbedSvm>();
    const auto* allocation = context.find_svm(pointer);
    if (stubbed == nullptr || allocation == nullptr) return;
    const auto launch = stubbed->launches.find(allocation->first);
    if (launch != stubbed->launches.end())
        note_stubbed(Command(call), "shared virtual memory", launch->second);
}

void forget_svm(const Context& context, const void* pointer) {
    const ModelLock lock;
    if (auto* stubbed = context.attached<StubbedSvm>()) stubbed->launches.erase(to_word(pointer));
}

} // namespace clshim::hazards
