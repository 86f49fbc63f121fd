#include "tracer/report/lifetimes.hpp"

namespace clshim::report {
namespace {

using read::scalar_argument;

constexpr std::size_t events_per_page = 256;
constexpr std::size_t most_likenesses = 1 << 16;

// Equal for two objects from one site of which either would do for the other.
Word likeness_of(const format::Call& call, Name name, Site site, std::uint64_t bytes) {
    const Word maker = scalar_argument(call, 0).name.code;
    const Word flags = scalar_argument(call, call.signature->index_of("flags")).number;
    Word detail = 0;
    if (name.label() == Label::buffer && bytes != 0 && (flags & CL_MEM_USE_HOST_PTR) == 0) {
        detail = flags;
    } else if (name.label() == Label::kernel && call.signature->id == api::CallId::clCreateKernel) {
        const std::string function = read::text_argument(call, "kernel_name");
        detail = format::hash(function.data(), function.size());
    } else if (name.label() == Label::queue) {
        detail = scalar_argument(call, 1).name.code;
    } else {
        return 0;
    }
    const std::array<Word, 4> parts{site, maker, bytes, detail};
    return format::hash(parts.data(), sizeof parts);
}

// The buffer whose memory a sub-buffer or an image uses.
Name storage_of(const format::Call& call) {
    Name parent = scalar_argument(call, 0).name;
    read::visit_words(call, call.signature->index_of("image_desc"),
                      [&](format::WordValue field) { parent = field.name; });
    return parent.label() == Label::buffer || parent.label() == Label::image ? parent : Name();
}

} // namespace

Lifetimes::Process& Lifetimes::process_of(const read::Item& item) {
    if (item.process >= processes_.size()) processes_.resize(item.process + 1);
    return processes_[item.process];
}

void Lifetimes::resize(Process& process, Held& held, std::uint64_t bytes) {
    const std::uint64_t change = bytes - std::exchange(held.bytes, bytes);
    process.peak_bytes = std::max(process.peak_bytes, process.bytes += change);
    peak_bytes_ = std::max(peak_bytes_, bytes_held_ += change);
}

void Lifetimes::create(const read::Item& item, const Function& function, Name name) {
    if (name.code == 0) return;
    Process& process = process_of(item);
    const Site site = sites_.site_of(item);
    if (name.label() == Label::event) {
        EventPage& page = process.events[name.number() / events_per_page];
        page.sites[name.number() % events_per_page] = site + 1;
        ++page.live;
        return;
    }
    const auto [place, is_new] = process.objects.try_emplace(name.code, Held{site});
    if (!is_new) return retain(process, name);
    Held& held = place->second;
    resize(process, held, scalar_argument(item.call, function.size_param).number);
    if (const auto parent = process.objects.find(storage_of(item.call).code);
        parent != process.objects.end() && parent != place) {
        held.parent = parent->first;
        ++parent->second.children;
    }
    held.likeness = likeness_of(item.call, name, site, held.bytes);
    if (!process.released_likenesses.contains(held.likeness)) return;
    Tally& tally = remade_[{site, name.label_text()}];
    ++tally.count;
    tally.amount += item.call.duration_ns;
}

void Lifetimes::retain(Process& process, Name name) {
    if (name.label() == Label::event) {
        ++process.further_event_references[name.code];
    } else if (const auto held = process.objects.find(name.code); held != process.objects.end()) {
        ++held->second.references;
    }
}

void Lifetimes::release_event(Process& process, Name name) {
    auto& further = process.further_event_references;
    if (const auto found = further.find(name.code); found != further.end()) {
        if (--found->second == 0) further.erase(found);
        return;
    }
    const auto page = process.events.find(name.number() / events_per_page);
    if (page == process.events.end() ||
        std::exchange(page->second.sites[name.number() % events_per_page], 0) == 0)
        return;
    // The page that is being filled stays.
    if (--page->second.live == 0 && process.events.size() > 1) process.events.erase(page);
}

void Lifetimes::release(Process& process, Name name) {
    if (name.label() == Label::event) return release_event(process, name);
    auto place = process.objects.find(name.code);
    if (place == process.objects.end() || place->second.references == 0) return;
    --place->second.references;
    while (place->second.references == 0 && place->second.children == 0) {
        Held& held = place->second;
        resize(process, held, 0);
        if (held.likeness != 0 && process.released_likenesses.size() < most_likenesses)
            process.released_likenesses.insert(held.likeness);
        const auto parent = process.objects.find(held.parent);
        process.objects.erase(place);
        if (parent == process.objects.end()) return;
        place = parent;
        --place->second.children;
    }
}

void Lifetimes::free_allocation(Process& process, Word address) {
    if (auto node = process.allocations.extract(address)) resize(process, node.mapped(), 0);
}

void Lifetimes::take_call(const read::Item& item, const Function& function) {
    using enum Function::Does;
    const format::Call& call = item.call;
    const auto create_each = [&](int output) {
        read::visit_words(call, output, [&](format::WordValue value) {
            this->create(item, function, value.name);
        });
    };
    create_each(call.signature->event_param);
    switch (function.does) {
    case build:
    case create:
        this->create(item, function, read::result_name(call));
        for (const auto* output : {"kernels", "out_devices"})
            create_each(call.signature->index_of(output));
        return;
    case retain: return this->retain(process_of(item), scalar_argument(call, 0).name);
    case release: return this->release(process_of(item), scalar_argument(call, 0).name);
    case allocate:
        if (const Word address = call.result().number(); address != 0) {
            Process& process = process_of(item);
            Held& held =
                process.allocations.try_emplace(address, Held{sites_.site_of(item)}).first->second;
            resize(process, held, scalar_argument(call, function.size_param).number);
        }
        return;
    case free: {
        const auto give_back = [&](format::WordValue address) {
            free_allocation(process_of(item), address.number);
        };
        const int list = call.signature->index_of("svm_pointers");
        // With a callback, the program frees them itself.
        if (list == api::no_param) return give_back(scalar_argument(call, 1));
        if (scalar_argument(call, list + 1).number == 0) read::visit_words(call, list, give_back);
        return;
    }
    default: return;
    }
}

void Lifetimes::take_object_note(const read::Item& item) {
    const auto facts = format::decode_object(item.note);
    Process& process = process_of(item);
    const auto held = process.objects.find(facts ? facts->name.code : 0);
    if (held == process.objects.end()) return;
    resize(process, held->second, facts->size);
    held->second.element_size = static_cast<std::uint32_t>(facts->element_size);
}

std::uint64_t Lifetimes::bytes_held(std::size_t process) const {
    return process < processes_.size() ? processes_[process].bytes : 0;
}

std::uint64_t Lifetimes::peak_bytes(std::size_t process) const {
    return process < processes_.size() ? processes_[process].peak_bytes : 0;
}

Word Lifetimes::element_size(std::size_t process, Name image) const {
    if (process >= processes_.size()) return 0;
    const auto held = processes_[process].objects.find(image.code);
    return held != processes_[process].objects.end() ? held->second.element_size : 0;
}

std::map<std::pair<Site, std::string_view>, Lifetimes::Tally> Lifetimes::leaks() const {
    std::map<std::pair<Site, std::string_view>, Tally> leaks;
    const auto add = [&](const Held& held, std::string_view what) {
        if (held.references == 0) return;
        Tally& tally = leaks[{held.site, what}];
        ++tally.count;
        tally.amount += held.bytes;
    };
    for (const Process& process : processes_) {
        for (const auto& [code, held] : process.objects) add(held, Name{code}.label_text());
        for (const auto& [address, held] : process.allocations) add(held, "allocation");
        for (const auto& [number, page] : process.events) {
            for (const Site site : page.sites) {
                if (site != 0) add({site - 1}, "event");
            }
        }
    }
    return leaks;
}

} // namespace clshim::report
