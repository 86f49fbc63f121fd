#include "tracer/faults/fault.hpp"

#include <algorithm>
#include <charconv>

#include "core/api/enums.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "tracer/faults/codes.hpp"

namespace clshim::faults {
namespace {

template <class T>
bool read_whole_number(std::string_view text, T& number) {
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    return problem == std::errc() && end == text.data() + text.size();
}

// Takes the last `mark` and what follows off `text`. A site's file name may hold any mark.
std::optional<std::string_view> take_suffix(std::string_view& text, char mark) {
    const std::size_t at = text.rfind(mark);
    if (at == text.npos || text.find("+0x", at) != text.npos) return std::nullopt;
    return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

void read_target(Fault& fault, std::string_view name) {
    using enum Fault::Target;
    if (name == "command" || name == "device" || name == survey_fault) {
        fault.target = name == "command" ? command : name == "device" ? device : survey;
        return;
    }
    fault.function = api::find_signature(name);
    if (fault.function == nullptr) {
        std::vector<std::string_view> names{"command", "device"};
        for (const api::Signature* each : api::signatures()) names.push_back(each->name);
        throw Error("there is no OpenCL function '{}'{}", name, suggestion(name, names));
    }
    const auto code = usual_code(*fault.function);
    if (!code) throw Error("{} has no way to fail", name);
    fault.code = *code;
}

cl_int read_code(const Fault& fault, std::string_view text) {
    cl_int code = 0;
    if (!read_whole_number(text, code)) {
        const std::string name = (text.starts_with("CL_") ? "" : "CL_") + std::string(text);
        code = static_cast<cl_int>(api::find_value(api::Group::status, name).value_or(0));
    }
    // An event's status may be any negative number.
    if (fault.target == Fault::Target::command) {
        if (code >= 0) throw Error("'{}' is neither an error's name nor a negative number", text);
        return code;
    }
    const auto allowed = fault.function != nullptr
                             ? allowed_codes(*fault.function)
                             : std::vector{CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY};
    if (std::ranges::count(allowed, code) > 0) return code;
    if (allowed.empty()) throw Error("{} returns NULL, and no code", fault.function->name);
    std::vector<std::string> names;
    std::ranges::transform(allowed, std::back_inserter(names), api::status_text);
    throw Error("the specification does not allow {} here, only {}", text,
                list_text({names.begin(), names.end()}));
}

} // namespace

Fault parse_fault(std::string_view text) try {
    Fault fault{std::string(text)};
    std::string_view rest = trim(text);
    const auto code = take_suffix(rest, '=');
    if (auto count = take_suffix(rest, ':')) {
        fault.onwards = count->ends_with('+');
        count->remove_suffix(fault.onwards ? 1 : 0);
        if (!read_whole_number(*count, fault.occurrence) || fault.occurrence == 0)
            throw Error("the occurrence must be N or N+, counting from 1");
    }
    if (const std::size_t at = rest.find('@'); at != rest.npos) {
        fault.site = rest.substr(at + 1);
        if (fault.site.find("+0x") == rest.npos) throw Error("a site is written MODULE+0xOFFSET");
        rest = rest.substr(0, at);
    }
    read_target(fault, rest);
    if (code) fault.code = read_code(fault, *code);
    return fault;
} catch (const Error& error) {
    throw Error("--fail {}: {}", text, error.what());
}

std::optional<std::size_t> memory_limit(const Settings& settings) {
    if (!settings.has(option::memory_limit)) return std::nullopt;
    const std::string text = lowercase(settings.value(option::memory_limit));
    const std::size_t digits = std::min(text.size(), text.find_first_not_of("0123456789"));
    std::string_view unit = trim(std::string_view(text).substr(digits));
    const std::size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit[0]) + 1;
    unit.remove_prefix(power > 0 ? 1 : 0);
    std::size_t number = 0;
    if (!read_whole_number(std::string_view(text).substr(0, digits), number) ||
        (!unit.empty() && unit != "b" && unit != "ib") || number > SIZE_MAX >> (10 * power)) {
        throw Error("--memory-limit is '{}', but must be a size such as 4096, 64M or 2G",
                    settings.value(option::memory_limit));
    }
    return number << (10 * power);
}

} // namespace clshim::faults
