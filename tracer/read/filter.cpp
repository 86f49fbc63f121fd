#include "tracer/read/filter.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::read {
namespace {

std::optional<Word> whole_number(std::string_view text) {
    Word number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::vector<Word> ids_from(const std::vector<std::string>& texts, std::string_view flag) {
    std::vector<Word> ids;
    for (const std::string& text : texts) {
        const auto id = whole_number(text);
        if (!id) throw Error("{} is '{}', but must be a number", flag, text);
        ids.push_back(*id);
    }
    return ids;
}

Name name_from(const std::string& text) {
    const std::size_t mark = std::min(text.find('#'), text.size());
    const auto* label = std::ranges::find(label_texts, text.substr(0, mark));
    const auto number =
        whole_number(std::string_view(text).substr(std::min(mark + 1, text.size())));
    if (label == label_texts.end() || !number) {
        throw Error("--object is '{}', but must be a name such as buffer#3{}", text,
                    label == label_texts.end()
                        ? suggestion(text.substr(0, mark), {label_texts.begin(), label_texts.end()})
                        : "");
    }
    return Name::of(static_cast<Label>(label - label_texts.begin()), *number);
}

std::uint64_t time_from(const std::string& text, std::string_view flag) {
    static constexpr std::array<std::pair<std::string_view, double>, 6> units{
        {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"", 1e9}, {"min", 6e10}}};
    char* rest = nullptr;
    const double value = std::strtod(text.c_str(), &rest);
    for (const auto& [unit, nanoseconds] : units) {
        if (trim(rest) == unit && rest != text.c_str() && value >= 0 && value * nanoseconds < 1e19)
            return static_cast<std::uint64_t>(std::floor(value * nanoseconds + 0.5));
    }
    throw Error("{} is '{}', but must be a time since the run began, such as 1.5s or 20ms", flag,
                text);
}

template <class T, class Value>
bool allows(const std::vector<T>& wanted, const Value& value) {
    return wanted.empty() || std::ranges::find(wanted, value) != wanted.end();
}

} // namespace

Filter::Filter(const Choices& choices, const Names& names)
    : names_(names), patterns_(choices.calls), has_patterns_(!choices.calls.empty()),
      pids_(ids_from(choices.pids, "--pid")), ranks_(choices.ranks),
      tids_(ids_from(choices.tids, "--tid")), kernels_(choices.kernels), failed_(choices.failed) {
    std::ranges::transform(choices.objects, std::back_inserter(objects_), name_from);
    if (!choices.from.empty()) from_ns_ = time_from(choices.from, "--from");
    if (!choices.to.empty()) to_ns_ = time_from(choices.to, "--to");
    if (to_ns_ < from_ns_) throw Error("--to {} is before --from {}", choices.to, choices.from);
}

bool Filter::takes_place(const Item& item, Word tid, std::uint64_t time_ns) const {
    return time_ns >= from_ns_ && time_ns <= to_ns_ && allows(tids_, tid) &&
           allows(pids_, item.file->process().pid) && allows(ranks_, item.file->process().rank);
}

bool Filter::takes_function(const api::Signature& signature) {
    if (!has_patterns_) return true;
    const auto [verdict, is_new] = verdicts_.try_emplace(&signature);
    if (is_new) verdict->second = patterns_.choose(signature.name);
    return verdict->second;
}

bool Filter::is_wanted_kernel(std::size_t process, Name name) const {
    return name.label() == Label::kernel && std::ranges::any_of(kernels_, [&](const auto& pattern) {
               return fnmatch(pattern.c_str(), names_.text_of(process, name).data(), 0) == 0;
           });
}

bool Filter::is_wanted_object(Name name) const { return allows(objects_, name); }

// A launch does not name its buffers, and yet is a part of their lives.
bool Filter::concerns_wanted_object(const Item& item) {
    const format::Call& call = item.call;
    const api::Signature& signature = *call.signature;
    const bool named = names_any(call, [this](Name name) { return is_wanted_object(name); });
    const auto kernel = [&](int index) {
        return std::pair(item.process, scalar_argument(call, index).name.code);
    };
    if (signature.id == api::CallId::clSetKernelArg && call.status == CL_SUCCESS) {
        const Word index = scalar_argument(call, 1).number;
        if (named) {
            bound_[kernel(0)].insert(index);
        } else if (const auto found = bound_.find(kernel(0)); found != bound_.end()) {
            found->second.erase(index);
            if (found->second.empty()) bound_.erase(found);
        }
    } else if (signature.id == api::CallId::clCloneKernel && bound_.contains(kernel(0))) {
        bound_[{item.process, result_name(call).code}] = bound_[kernel(0)];
    }
    const bool launches = signature.name.find("NDRangeKernel") != std::string_view::npos ||
                          signature.id == api::CallId::clEnqueueTask;
    return named || (launches && bound_.contains(kernel(signature.index_of("kernel"))));
}

bool Filter::takes_call(const Item& item) {
    const format::Call& call = item.call;
    if (!objects_.empty() && !concerns_wanted_object(item)) return false;
    if (failed_ && call.returned && call.status == CL_SUCCESS) return false;
    if (!takes_time(item) || !takes_function(*call.signature)) return false;
    if (kernels_.empty()) return true;
    // The note with a kernel's function comes after the call that creates it.
    if (call.signature->id == api::CallId::clCreateKernel) {
        const std::string function = text_argument(call, "kernel_name");
        return std::ranges::any_of(kernels_, [&](const std::string& pattern) {
            return fnmatch(pattern.c_str(), function.c_str(), 0) == 0;
        });
    }
    return names_any(call, [&](Name name) { return is_wanted_kernel(item.process, name); });
}

bool Filter::takes_command(const Item& item, const format::CommandNote& command) {
    return !failed_ && takes_place(item, command.tid, command.start_ns) &&
           takes_function(*item.file->schema().find(command.call_id)) &&
           (kernels_.empty() || is_wanted_kernel(item.process, command.kernel)) &&
           (is_wanted_object(command.queue) || is_wanted_object(command.kernel));
}

bool Filter::takes_finding(const Item& item) const {
    return !failed_ && !has_patterns_ && kernels_.empty() && objects_.empty() && takes_time(item);
}

} // namespace clshim::read
