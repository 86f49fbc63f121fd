#include "core/profile/draft.hpp"

#include <algorithm>

#include "core/profile/values.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

// "cl_khr_fp64" also stands for "cl_khr_fp64:1.0.0".
bool names_item(std::string_view word, std::string_view item) {
    return word == item || word == item.substr(0, item.rfind(':'));
}

} // namespace

std::vector<Line> lines_of(std::string_view text) {
    std::vector<Line> lines;
    while (!text.empty()) {
        // Not find_first_of, which is several times slower.
        const auto* end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
        lines.push_back({lines.size() + 1, {text.begin(), end}});
        text = {end, text.end()};
        if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    }
    return lines;
}

void refuse(std::string_view file, std::size_t line, std::string_view cause) {
    constexpr std::size_t longest_cause = 2000;
    throw Error("{}{}: {}", printable(file), line > 0 ? fmt::format(":{}", line) : "",
                printable(cause.substr(0, longest_cause)));
}

const Answers& Draft::answers(cl_uint query) const {
    return query < CL_DEVICE_TYPE ? profile.platform : profile.device;
}

Answers& Draft::answers(cl_uint query) {
    return query < CL_DEVICE_TYPE ? profile.platform : profile.device;
}

std::string_view Draft::bytes(cl_uint query) const {
    const auto found = answers(query).find(query);
    return found == answers(query).end() ? std::string_view("") : found->second;
}

std::string_view Draft::text(cl_uint query) const {
    const auto answer = bytes(query);
    return answer.substr(0, answer.find('\0'));
}

cl_ulong Draft::number(cl_uint query) const {
    cl_ulong value = 0;
    bytes(query).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

std::vector<std::string_view> Draft::extensions() const {
    return split(text(CL_DEVICE_EXTENSIONS));
}

bool Draft::has_extension(std::string_view extension) const {
    return has_name(text(CL_DEVICE_EXTENSIONS), extension);
}

cl_version Draft::version_in(cl_uint query) const {
    return version_after(query == CL_DEVICE_OPENCL_C_VERSION ? "OpenCL C " : "OpenCL ",
                         text(query));
}

void Draft::set_bytes(cl_uint query, std::string bytes) {
    answers(query)[query] = std::move(bytes);
}

void Draft::set(cl_uint query, std::string_view text) {
    set_bytes(query, parse_value(*api::find_query(query), text));
}

void Draft::assume(cl_uint query, std::string_view text) {
    set(query, text);
    profile.defaulted.insert(query);
}

void Draft::clear(cl_uint query) {
    const api::Query& described = *api::find_query(query);
    set(query, described.array ? "" : "0");
}

void Draft::erase(cl_uint query) {
    answers(query).erase(query);
    profile.defaulted.erase(query);
}

void Draft::add_items(cl_uint query, std::string_view items) {
    const std::string present = value_text(*api::find_query(query), bytes(query));
    const auto old_items = list_items(present);
    const std::set known(old_items.begin(), old_items.end());
    std::string all(trim(present));
    for (const auto item : list_items(items)) {
        const auto next = known.lower_bound(item);
        if (next == known.end() || !names_item(item, *next))
            all.append(all.empty() ? "" : " ") += item;
    }
    set(query, all);
}

void Draft::remove_items(cl_uint query, std::string_view items) {
    const std::string present = value_text(*api::find_query(query), bytes(query));
    const auto words = list_items(items);
    const std::set unwanted(words.begin(), words.end());
    std::string rest;
    bool removed = false;
    for (const auto item : list_items(present)) {
        if (unwanted.contains(item) || unwanted.contains(item.substr(0, item.rfind(':')))) {
            removed = true;
        } else {
            rest.append(rest.empty() ? "" : " ") += item;
        }
    }
    // A query that has no answer does not get one.
    if (removed) set(query, rest);
}

void Draft::state(cl_uint query, std::string_view text, std::size_t line) {
    lines[query] = line;
    try {
        set(query, text);
    } catch (const Error& error) {
        refuse(query, fmt::format("{}: {}", api::find_query(query)->name, error.what()));
    }
}

void Draft::refuse(cl_uint query, std::string_view cause, cl_uint other) const {
    const auto line = [&](cl_uint each) { return stated(each) ? lines.at(each) : 0; };
    profile::refuse(file, std::max(line(query), line(other)), cause);
}

} // namespace clshim::profile
