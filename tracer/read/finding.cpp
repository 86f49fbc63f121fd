#include "tracer/read/finding.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace clshim::read {
namespace {

std::string text_member(const nlohmann::json& object, const char* name) {
    const auto found = object.find(name);
    return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

std::string place_of(const nlohmann::json& object) {
    const std::string file = text_member(object, "file");
    if (!file.empty()) return fmt::format("{}:{}", file, object.at("line").dump());
    const std::string module = text_member(object, "module");
    return module.empty() ? "" : fmt::format("{}+{:#x}", module, object.value("offset", 0UL));
}

} // namespace

std::string Finding::json_with_count() const {
    auto object = nlohmann::json::parse(json);
    object["count"] = count;
    return object.dump(-1, ' ', true);
}

std::optional<Finding> parse_finding(std::string_view note) try {
    const auto object = nlohmann::json::parse(note);
    Finding finding{.rule = object.at("rule"),
                    .severity = object.at("severity"),
                    .call = text_member(object, "call"),
                    .message = text_member(object, "message"),
                    .fix = text_member(object, "fix"),
                    .place = place_of(object),
                    .count = object.value("count", std::size_t{1}),
                    .json = object.dump(-1, ' ', true)};
    for (const auto& other : object.value("related", nlohmann::json::array()))
        finding.related.push_back(text_member(other, "call") + " at " + place_of(other));
    return finding;
} catch (const nlohmann::json::exception&) {
    return std::nullopt;
}

} // namespace clshim::read
