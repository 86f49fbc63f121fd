#include "tracer/report/sites.hpp"

#include <sys/stat.h>

namespace clshim::report {
namespace {

// The lines of a program that was rebuilt since would be wrong ones.
bool is_unchanged_since(const std::string& path, std::uint64_t realtime_ns) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_mtim.tv_sec * 1'000'000'000ULL + status.st_mtim.tv_nsec <= realtime_ns;
}

} // namespace

Sites::Process& Sites::process_of(const read::Item& item) {
    if (item.process >= processes_.size()) processes_.resize(item.process + 1);
    return processes_[item.process];
}

void Sites::learn_module(const read::Item& note) {
    if (const auto module = format::decode_module(note.note))
        process_of(note).modules[module->start] = {module->size, module->bias,
                                                   std::string(module->path)};
}

Site Sites::site_of(const read::Item& call) {
    Process& process = process_of(call);
    const Word address = call.call.site;
    // A language's binding may call every function from one place.
    const auto [known, is_new] =
        process.known.try_emplace(address << 12 | index_of(call.call.signature->id));
    if (!is_new) return known->second;

    findings::Place place;
    place.offset = address;
    if (auto module = process.modules.upper_bound(address);
        module != process.modules.begin() && address - (--module)->first < module->second.size) {
        place.module = module->second.path;
        place.offset -= module->second.bias;
    }
    const std::string_view function = call.call.signature->name;
    const auto [number, is_first] =
        numbers_.try_emplace({place.module, place.offset, function}, sites_.size());
    if (is_first) sites_.push_back({function, place, call.file->process().realtime_ns});
    return known->second = number->second;
}

std::vector<std::string> Sites::places(const std::vector<Site>& sites) {
    std::vector<findings::Place*> wanted;
    for (const Site site : std::set(sites.begin(), sites.end())) {
        if (is_unchanged_since(sites_[site].place.module, sites_[site].recorded_at_ns))
            wanted.push_back(&sites_[site].place);
    }
    findings::locate(wanted);
    std::vector<std::string> texts;
    texts.reserve(sites.size());
    for (const Site site : sites) texts.push_back(sites_[site].place.text());
    return texts;
}

} // namespace clshim::report
