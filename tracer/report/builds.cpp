#include "tracer/report/builds.hpp"

#include "tracer/read/programs.hpp"

namespace clshim::report {
namespace {

constexpr std::size_t longest_log = 4000;

Word mixed(Word first, Word second) {
    const std::array both{first, second};
    return format::hash(both.data(), sizeof both);
}

Word hash_of_names(const format::Call& call, std::string_view param, Word unless_given) {
    Word hash = 0;
    read::visit_words(call, call.signature->index_of(param),
                      [&](format::WordValue each) { hash = mixed(hash, each.name.code); });
    return hash != 0 ? hash : unless_given;
}

} // namespace

void Builds::take_creation(const read::Item& item) {
    const Name name = read::result_name(item.call);
    if (name.label() == Label::context)
        context_devices_[{item.process, name.code}] =
            hash_of_names(item.call, "devices", name.code);
    if (const auto text = read::program_text(item.call)) {
        const Word context = read::scalar_argument(item.call, 0).name.code;
        programs_[{item.process, name.code}] = {
            format::hash(text->bytes.data(), text->bytes.size()), text->bytes.size(),
            context_devices_[{item.process, context}]};
    }
}

void Builds::take_build(const read::Item& item, Site site) {
    const format::Call& call = item.call;
    const Name name = read::built_program(call);
    Program& program = programs_[{item.process, name.code}];
    const std::string options = read::text_argument(call, "options");
    // What is not known by its text is like nothing else.
    const Word what = program.hash != 0 ? program.hash : mixed(item.process, name.code);
    const Word key =
        mixed(mixed(what, hash_of_names(call, "input_headers", index_of(call.signature->id))),
              format::hash(options.data(), options.size()));
    program.group = group_numbers_.try_emplace(key, groups_.size()).first->second;
    if (program.group == groups_.size())
        groups_.push_back({name.code != 0 ? name.text() : "", options, program.size, site});

    Group& group = groups_[program.group];
    ++group.count;
    group.total_ns += call.duration_ns;
    const Word devices = hash_of_names(call, "device_list", program.devices);
    if (!call.returned || call.status != CL_SUCCESS) {
        ++group.failures;
    } else if (!built_.emplace(item.process, mixed(key, devices)).second) {
        ++group.repeats;
        group.repeats_ns += call.duration_ns;
    }
}

void Builds::take_log(const read::Item& note) {
    const auto log = format::decode_build_log(note.note);
    const auto program = programs_.find({note.process, log ? log->program.code : 0});
    if (!log || program == programs_.end() || program->second.group == SIZE_MAX) return;
    groups_[program->second.group].log =
        std::string(log->log.substr(0, longest_log)) +
        (log->log.size() > longest_log ? "\n... clshim show --extract gives all of it" : "");
}

} // namespace clshim::report
