#include "tracer/findings/formats.hpp"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::findings {
namespace {

using Json = nlohmann::ordered_json;

// Invalid UTF-8 becomes U+FFFD.
std::string dumped(const Json& json) {
    return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

void add_place(Json& json, const Place& place) {
    json["file"] = place.line != 0 ? Json(place.file) : Json();
    json["line"] = place.line != 0 ? Json(place.line) : Json();
    json["function"] = text_or_null(place.function);
    json["module"] = text_or_null(place.module);
    json["offset"] = place.offset;
}

Place place_in(const Json& json) {
    const auto text = [&](const char* key) {
        return json.at(key).is_null() ? std::string() : json.at(key).get<std::string>();
    };
    return {text("function"), text("file"),
            json.at("line").is_null() ? 0 : json.at("line").get<unsigned>(), text("module"),
            json.at("offset")};
}

Json entry_json(const Entry& entry) {
    Json json{{"rule", entry.rule},         {"severity", severity_name(entry.severity)},
              {"call", entry.call},         {"status", entry.status},
              {"message", entry.message()}, {"fix", entry.fix}};
    add_place(json, entry.place);
    json["count"] = entry.count;
    Json& related = json["related"] = Json::array();
    for (const RelatedCall& other : entry.related) {
        related.push_back({{"call", other.call}, {"role", other.role}});
        add_place(related.back(), other.place);
    }
    return json;
}

std::string file_uri(const std::string& path) {
    std::string uri = path.starts_with('/') ? "file://" : "";
    for (const char c : path) {
        const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
                           (c >= '-' && c <= '9') || c == '_' || c == '~';
        uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return uri;
}

// In a SARIF message, brackets make a link and braces a placeholder.
Json sarif_message(std::string_view text) {
    std::string escaped;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '{' || c == '}') escaped += c;
        if (text.substr(i).starts_with("](")) escaped += '\\';
        escaped += c;
    }
    return {{"text", escaped}};
}

Json sarif_location(const Place& place) {
    Json location;
    Json& physical = location["physicalLocation"];
    if (place.line != 0) {
        physical["artifactLocation"]["uri"] = file_uri(place.file);
        physical["region"]["startLine"] = place.line;
    } else {
        if (!place.module.empty()) physical["artifactLocation"]["uri"] = file_uri(place.module);
        physical["address"]["absoluteAddress"] = place.offset;
    }
    if (!place.function.empty())
        location["logicalLocations"].push_back({{"name", place.function}, {"kind", "function"}});
    return location;
}

std::string sarif_head(std::span<const Entry> entries) {
    Json driver{{"name", "clshim"}, {"version", CLSHIM_VERSION}, {"rules", Json::array()}};
    std::set<std::string_view> listed;
    for (const Entry& entry : entries) {
        if (!listed.insert(entry.rule).second) continue;
        const Json text = sarif_message(entry.explanation);
        driver["rules"].push_back({{"id", entry.rule}, {"fullDescription", text}, {"help", text}});
    }
    return R"({"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0",)"
           R"("runs":[{"tool":{"driver":)" +
           dumped(driver) + R"(},"results":[)";
}

std::string sarif_item(const Entry& entry, bool first) {
    Json result{{"ruleId", entry.rule},
                {"level", severity_name(entry.severity)},
                {"message", sarif_message(entry.message() + "\nFix: " + entry.fix)},
                {"locations", Json::array({sarif_location(entry.place)})},
                {"occurrenceCount", entry.count},
                {"properties", {{"call", entry.call}, {"status", entry.status}}}};
    for (const RelatedCall& other : entry.related) {
        Json location = sarif_location(other.place);
        location["id"] = result["relatedLocations"].size();
        location["message"] = sarif_message(other.role + " by " + other.call);
        result["relatedLocations"].push_back(location);
    }
    return (first ? "\n" : ",\n") + dumped(result);
}

std::string xml_text(std::string_view text, bool keep_layout = false) {
    std::string escaped;
    for (const char c : printable(text, keep_layout)) {
        const std::size_t at = std::string_view("<>&\"").find(c);
        escaped +=
            at == text.npos ? std::string(1, c) : std::array{"&lt;", "&gt;", "&amp;", "&quot;"}[at];
        // Valid UTF-8, but no characters in XML.
        if (escaped.ends_with("\uFFFE") || escaped.ends_with("\uFFFF")) escaped.back() = '\xBD';
    }
    return escaped;
}

// CI systems take a report with no test case for a fault, so the run itself is one.
std::string junit_head(std::span<const Entry> entries) {
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="clshim" tests="{}" failures="{}" errors="0">
{})",
                       std::max<std::size_t>(entries.size(), 1),
                       std::ranges::count_if(entries, &Entry::fails_strict),
                       entries.empty() ? "<testcase classname=\"clshim\" name=\"no findings\"/>\n"
                                       : "");
}

std::string junit_item(const Entry& entry, bool /*first*/) {
    const std::string source =
        entry.place.line == 0
            ? ""
            : fmt::format(R"( file="{}" line="{}")", xml_text(entry.place.file), entry.place.line);
    const std::string text =
        xml_text(fmt::format("{}\n  count: {}", entry.text(), entry.count), true);
    const std::string body =
        entry.fails_strict()
            ? fmt::format(R"(<failure type="{}" message="{}">{}</failure>)",
                          severity_name(entry.severity), xml_text(entry.headline), text)
            : fmt::format("<system-out>{}</system-out>", text);
    return fmt::format("<testcase classname=\"clshim.{}\" name=\"{} at {}\"{}>{}</testcase>\n",
                       entry.rule, entry.call, xml_text(entry.place.text()), source, body);
}

constexpr std::array known_formats{
    Format{".jsonl", [](std::span<const Entry>) { return std::string(); },
           [](const Entry& entry, bool) { return json_text(entry) + '\n'; }, ""},
    Format{".sarif", sarif_head, sarif_item, "\n]}]}\n"},
    Format{".xml", junit_head, junit_item, "</testsuite>\n</testsuites>\n"},
};

} // namespace

std::string Format::document(std::span<const Entry> entries) const {
    std::string text = head(entries);
    for (const Entry& entry : entries) text += item(entry, &entry == entries.data());
    return text.append(tail);
}

const Format& format_of(const std::string& path) {
    for (const Format& format : known_formats) {
        if (lowercase(path).ends_with(format.extension)) return format;
    }
    throw Error("the findings file {} must end in .jsonl, .sarif or .xml (JUnit)", path);
}

std::string json_text(const Entry& entry) { return dumped(entry_json(entry)); }

std::string stored_text(const Entry& entry) {
    Json json = entry_json(entry);
    json.erase("message");
    json["severity"] = entry.severity;
    json["headline"] = entry.headline;
    json["detail"] = entry.detail;
    json["explanation"] = entry.explanation;
    json["suppressed"] = entry.suppressed;
    return dumped(json);
}

std::optional<Entry> from_stored_text(std::string_view text) try {
    const Json json = Json::parse(text);
    Entry entry{.rule = json.at("rule"),
                .severity = std::min(json.at("severity").get<Severity>(), Severity::error),
                .call = json.at("call"),
                .status = json.at("status"),
                .headline = json.at("headline"),
                .detail = json.at("detail"),
                .fix = json.at("fix"),
                .place = place_in(json),
                .explanation = json.at("explanation"),
                .suppressed = json.at("suppressed")};
    for (const Json& other : json.at("related"))
        entry.related.push_back({other.at("role"), other.at("call"), place_in(other)});
    return entry;
} catch (const Json::exception&) {
    return std::nullopt;
}

} // namespace clshim::findings
