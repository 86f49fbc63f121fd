#include "tracer/read/stable.hpp"

#include <algorithm>

#include "tracer/format/print.hpp"

namespace clshim::read {
namespace {

using format::Line;

// A program that waits by asking makes these calls a varying number of times.
bool is_poll(const format::Call& call) {
    const Word name = scalar_argument(call, call.signature->param_name_param).number;
    return name == CL_EVENT_COMMAND_EXECUTION_STATUS || name == CL_PROGRAM_BUILD_STATUS;
}

enum class Part : std::uint8_t { own, callback_start, in_callback };

// Goes through a thread, less the polls that repeat one since its last other call.
template <class Visit>
void visit_thread(ThreadReader thread, Visit visit) {
    std::uint64_t callback_end_ns = 0;
    std::set<Word> polled;
    while (thread.advance()) {
        const Item& item = thread.item();
        const format::Call& call = item.call;
        Part part = item.time_ns < callback_end_ns ? Part::in_callback : Part::own;
        if (item.is == Item::Is::call && call.signature->role == api::Role::callback) {
            part = Part::callback_start;
            callback_end_ns = std::max(
                callback_end_ns, call.returned ? item.time_ns + call.duration_ns : UINT64_MAX);
        }
        if (item.is == Item::Is::call && part == Part::own) {
            if (!is_poll(call)) {
                polled.clear();
            } else if (!polled.insert(scalar_argument(call, 0).name.code).second) {
                continue;
            }
        }
        visit(item, part);
    }
}

struct StableThread {
    bool is_other;           // Than the main thread.
    std::uint64_t signature; // Of its calls, whatever the numbers of its objects.
    std::uint32_t tid;
};

struct StableProcess {
    std::size_t index;
    std::vector<StableThread> threads; // Those with calls of their own.
    bool has_callbacks = false;
    std::vector<std::uint64_t> order;
};

StableProcess survey(Run& run, std::size_t index) {
    const TraceFile& file = run.files()[index];
    StableProcess process{index};
    const format::Renaming anonymous = [](Name name) { return Name::of(name.label(), 0); };
    const bool alone = run.thread_count() == 1;
    Line line;
    for (const auto& [tid, chunks] : file.threads()) {
        StableThread thread{tid != file.process().pid, 0, tid};
        visit_thread(run.read_thread(index, tid), [&](const Item& item, Part part) {
            process.has_callbacks = process.has_callbacks || part != Part::own;
            if (item.is != Item::Is::call || part != Part::own) return;
            line.clear();
            if (!alone) print_text(line, item.call, {.stable = true, .rename = &anonymous});
            line.number(thread.signature);
            thread.signature = format::hash(line.view().data(), line.view().size());
        });
        if (thread.signature != 0) process.threads.push_back(thread);
    }
    std::ranges::stable_sort(process.threads, {}, [](const StableThread& thread) {
        return std::pair(thread.is_other, thread.signature);
    });
    process.order.push_back(std::strtoull(file.process().rank.c_str(), nullptr, 10));
    for (const StableThread& thread : process.threads) process.order.push_back(thread.signature);
    return process;
}

class StableLister {
public:
    StableLister(Run& run, const Choices& choices, Layout layout, const Sink& sink)
        : run_(run), listing_(run, choices, layout), sink_(sink) {}

    void list_process(const StableProcess& process, const std::string& label) {
        numbers_.clear();
        counts_ = {};
        const bool races = process.threads.size() > 1 || process.has_callbacks;
        listing_.layout().style.rename = races ? &by_appearance_ : nullptr;
        // A finding is noted with the first call that earns it, whichever thread that is on.
        listing_.layout().findings = !races;
        learn_names(process);
        for (std::size_t i = 0; i < process.threads.size(); ++i) {
            heading(process.threads.size() > 1 ? fmt::format("{}thread {}", label, i + 1) : label);
            visit_thread(run_.read_thread(process.index, process.threads[i].tid),
                         [&](const Item& item, Part part) {
                             if (part == Part::own) listing_.add(line_, item);
                             spill(line_, sink_);
                         });
        }
        if (process.has_callbacks) list_callbacks(process, label);
        spill(line_, sink_, 1);
    }

private:
    void heading(std::string_view text) {
        if (text.ends_with(", ")) text.remove_suffix(2);
        if (!text.empty() && !listing_.layout().style.json) line_ << "# " << text << '\n';
    }

    // One thread may launch a kernel that another made.
    void learn_names(const StableProcess& process) {
        const auto& threads = run_.files()[process.index].threads();
        for (const auto& [tid, chunks] : threads) {
            for (ThreadReader thread = run_.read_thread(process.index, tid);
                 threads.size() > 1 && thread.advance();) {
                if (thread.item().is_note(format::NoteKind::object))
                    listing_.add(line_, thread.item());
            }
        }
    }

    void list_callbacks(const StableProcess& process, const std::string& label) {
        listing_.layout().style.rename = &if_known_;
        std::map<std::string, std::size_t> blocks;
        Line block;
        const auto end_block = [&] {
            ++blocks[std::string(block.view())];
            block.clear();
        };
        for (const auto& [tid, chunks] : run_.files()[process.index].threads()) {
            visit_thread(run_.read_thread(process.index, tid), [&](const Item& item, Part part) {
                if (part == Part::callback_start) end_block();
                if (part != Part::own) listing_.add(block, item);
            });
        }
        end_block();
        heading(label + "callbacks");
        for (const auto& [text, count] : blocks) {
            for (std::size_t i = 0; i < count; ++i) spill(line_ << text, sink_);
        }
    }

    Run& run_;
    Listing listing_;
    const Sink& sink_;
    Line line_;

    // Where threads race for numbers, objects are numbered anew, as they appear.
    std::unordered_map<Word, Word> numbers_;
    std::array<Word, label_texts.size()> counts_{};
    const format::Renaming by_appearance_ = [this](Name name) {
        Word& number = numbers_[name.code];
        if (number == 0) number = ++counts_[static_cast<std::size_t>(name.label())];
        return Name::of(name.label(), number);
    };
    const format::Renaming if_known_ = [this](Name name) {
        const auto found = numbers_.find(name.code);
        return Name::of(name.label(), found != numbers_.end() ? found->second : 0);
    };
};

} // namespace

void list_stably(Run& run, const Choices& choices, Layout layout, const Sink& sink) {
    layout.origins = layout.commands = false;
    StableLister lister(run, choices, layout, sink);
    std::vector<StableProcess> processes;
    for (std::size_t i = 0; i < run.files().size(); ++i) processes.push_back(survey(run, i));
    std::ranges::stable_sort(processes, {}, &StableProcess::order);
    for (std::size_t i = 0; i < processes.size(); ++i) {
        const bool ranked = !run.files()[processes[i].index].process().rank.empty();
        lister.list_process(processes[i], ranked ? fmt::format("rank {}, ", processes[i].order[0])
                                          : processes.size() > 1
                                              ? fmt::format("process {}, ", i + 1)
                                              : "");
    }
}

} // namespace clshim::read
