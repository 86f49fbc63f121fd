#include "tracer/report/analysis.hpp"

namespace clshim::report {

using Does = Function::Does;

void Analysis::take(const read::Item& item) {
    if (item.doubtful) return;
    const std::uint64_t held = lifetimes.bytes_held();
    item.is == read::Item::Is::call ? take_call(item) : take_note(item);
    if (lifetimes.bytes_held() != held) history.set_memory(item.time_ns, lifetimes.bytes_held());
}

void Analysis::take_call(const read::Item& item) {
    const format::Call& call = item.call;
    const Function& function = functions_[*call.signature];
    Calls& same = calls[index_of(call.signature->id)];
    same.name = call.signature->name;
    Process& process = processes[item.process];
    ++process.calls;
    end_ns = std::max(end_ns, item.time_ns + call.duration_ns);
    call.returned ? same.durations.add(call.duration_ns) : void(++same.unfinished);
    if (call.signature->role != api::Role::callback) {
        process.calls_ns += call.duration_ns;
        history.add(function.does == Does::build ? History::in_builds : History::in_calls,
                    item.time_ns, item.time_ns + call.duration_ns);
    }
    if (function.does == Does::build) builds.take_build(item, sites.site_of(item));
    if (!call.returned || call.status != CL_SUCCESS) {
        same.failures += call.returned ? 1 : 0;
        const auto status = call.returned ? std::optional(call.status) : std::nullopt;
        ++failures.try_emplace({sites.site_of(item), status}, Failures{0, item.time_ns})
              .first->second.count;
        // A link that fails may still give a program.
        if (function.does != Does::build) return;
    }
    if (function.does == Does::other) return;
    lifetimes.take_call(item, function);
    if (function.does == Does::create) builds.take_creation(item);
    if (function.does == Does::transfer) take_transfer(item, function);
    if (function.does == Does::launch)
        ++launches_of(item.process, read::scalar_argument(call, function.kernel_param).name).count;
    if (function.does >= Does::launch) follow_finishes(item, function.does);
}

Analysis::Launches& Analysis::launches_of(std::size_t process, Name kernel) {
    const std::string_view function = names.text_of(process, kernel);
    return kernels[function.empty() ? "(unknown)" : function];
}

void Analysis::take_transfer(const read::Item& item, const Function& function) {
    const format::Call& call = item.call;
    std::uint64_t bytes = read::scalar_argument(call, function.size_param).number;
    if (function.region_param != api::no_param) {
        const Name image = read::scalar_argument(call, function.image_param).name;
        bytes =
            function.image_param != api::no_param ? lifetimes.element_size(item.process, image) : 1;
        read::visit_words(call, function.region_param,
                          [&](format::WordValue extent) { bytes *= extent.number; });
    }
    Calls& same = calls[index_of(call.signature->id)];
    ++same.transfers;
    same.bytes += bytes;
    if (read::scalar_argument(call, call.signature->blocking_param).number == CL_FALSE) return;
    same.blocking.count += bytes;
    same.blocking.amount += call.duration_ns;
}

// A clFinish between two launches on one queue, with no other command near it, only makes the
// device wait for the host.
void Analysis::follow_finishes(const read::Item& item, Does does) {
    using After = Process::After;
    Process& process = processes[item.process];
    const Name queue = read::scalar_argument(item.call, 0).name;
    const After after = std::exchange(process.queue, queue) == queue ? process.after : After::other;
    process.after = After::other;
    if (does == Does::launch) {
        process.after =
            after == After::launch || after == After::launches ? After::launches : After::launch;
        if (after != After::finish) return;
        Lifetimes::Tally& tally = needless_finishes[process.finish_site];
        ++tally.count;
        tally.amount += process.finish_ns;
    } else if (does == Does::finish && after == After::launch) {
        process.after = After::finish;
        process.finish_site = sites.site_of(item);
        process.finish_ns = item.call.duration_ns;
    }
}

void Analysis::take_command(const read::Item& item, const format::CommandNote& command) {
    const Does does = functions_[*item.file->schema().find(command.call_id)].does;
    timed = true;
    end_ns = std::max(end_ns, command.end_ns);
    if (does == Does::launch) {
        launches_of(item.process, command.kernel).device.add(command.duration_ns());
    } else if (command.bytes != 0) {
        calls[command.call_id].timed.count += command.bytes;
        calls[command.call_id].timed.amount += command.duration_ns();
    } else if (does != Does::transfer) {
        return;
    }
    processes[item.process].device_ns += command.duration_ns();
    history.add(does == Does::launch ? History::kernels : History::transfers, command.start_ns,
                command.end_ns);
}

void Analysis::take_note(const read::Item& item) {
    switch (item.note_kind) {
    case format::NoteKind::module: return sites.learn_module(item);
    case format::NoteKind::build_log: return builds.take_log(item);
    case format::NoteKind::injected: ++injected[std::string(item.note)]; return;
    case format::NoteKind::command:
        if (const auto command = read::command_of(item)) take_command(item, *command);
        return;
    case format::NoteKind::object:
        names.learn(item);
        lifetimes.take_object_note(item);
        if (const auto facts = format::decode_object(item.note);
            facts && facts->name.label() == Label::queue)
            processes[item.process].devices.emplace(facts->text);
        return;
    case format::NoteKind::finding:
        // A later note has the count so far.
        if (auto finding = read::parse_finding(item.note))
            findings[{finding->key(), item.process}] = *finding;
        return;
    default: return;
    }
}

} // namespace clshim::report
