#include "tracer/findings/suppressions.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"
#include "tracer/checks/catalogue.hpp"

namespace clshim::findings {
namespace {

using Term = Suppressions::Term;
using On = Term::On;

constexpr std::size_t suppression_file_limit = 1 << 20;

bool glob_matches(const std::string& pattern, std::string_view text) {
    return fnmatch(pattern.c_str(), std::string(text).c_str(), 0) == 0;
}

// The whole path, or its end from any slash on.
bool path_matches(const std::string& pattern, const std::string& path) {
    return !path.empty() && (glob_matches(pattern, path) || glob_matches("*/" + pattern, path));
}

bool term_matches(const Term& term, const Entry& entry) {
    const Place& place = entry.place;
    switch (term.on) {
    case On::rule: return glob_matches(term.pattern, entry.rule);
    case On::call: return glob_matches(term.pattern, entry.call);
    case On::function: return glob_matches(term.pattern, place.function);
    case On::module: return path_matches(term.pattern, place.module);
    default:
        return path_matches(term.pattern, place.file) &&
               (term.line == 0 || term.line == place.line);
    }
}

// Quotes keep spaces in a word, and a # at the start of one begins a comment.
std::vector<std::string> words_before_comment(std::string_view line) {
    std::vector<std::string> words(1);
    bool quoted = false;
    for (const char c : line) {
        if (c == '#' && !quoted && words.back().empty()) break;
        if (c == '\0') throw Error("this is not UTF-8 text; was it saved as UTF-16?");
        if (c == '"') {
            quoted = !quoted;
        } else if (!quoted && (c == ' ' || c == '\t')) {
            words.emplace_back();
        } else {
            words.back() += c;
        }
    }
    if (quoted) throw Error("a quote is not closed");
    std::erase(words, "");
    return words;
}

Term parse_term(std::string_view word) {
    const std::vector<std::string_view> kinds{"rule", "call", "file", "function", "module"};
    const std::size_t colon = word.find_first_of(":=");
    const std::string_view prefix = word.substr(0, colon);
    if (const auto kind = std::ranges::find(kinds, prefix); kind != kinds.end()) {
        if (prefix.size() + 1 >= word.size())
            throw Error("'{}' needs a value, with no space", word);
        return {On(kind - kinds.begin()), std::string(word.substr(colon + 1))};
    }
    if (prefix.find_first_of("./") != prefix.npos) return {On::file, std::string(word)};
    if (colon != word.npos) {
        throw Error("'{}' must be {}{}", prefix, list_text(kinds), suggestion(prefix, kinds));
    }
    const bool is_call = word.starts_with("cl") && word.find('-') == word.npos;
    return {is_call ? On::call : On::rule, std::string(word)};
}

void take_line_number(Term& term) {
    if (term.pattern.starts_with("./")) term.pattern.erase(0, 2);
    const std::size_t colon = term.pattern.rfind(':');
    if (colon == term.pattern.npos) return;
    const char* end = term.pattern.data() + term.pattern.size();
    if (std::from_chars(&term.pattern[colon + 1], end, term.line).ptr != end || term.line == 0)
        throw Error("'{}' must end in a line number", term.pattern);
    term.pattern.resize(colon);
}

// A misspelt name would silence nothing, without a word.
void require_known(const Term& term) {
    std::vector<std::string_view> names;
    if (term.on == On::rule) {
        names = checks::rule_ids();
    } else {
        for (const api::Signature* signature : api::signatures()) names.push_back(signature->name);
    }
    if (std::ranges::any_of(names, [&](auto name) { return glob_matches(term.pattern, name); }))
        return;
    throw Error("there is no {} '{}'{}", term.on == On::rule ? "rule" : "OpenCL function",
                term.pattern, suggestion(term.pattern, names));
}

std::vector<Term> parse_terms(std::string_view line) {
    std::vector<Term> terms;
    for (const std::string& word : words_before_comment(line)) {
        Term term = parse_term(word);
        if (std::ranges::count(terms, term.on, &Term::on) > 0)
            throw Error("'{}' needs a line of its own: all terms of a line must match", word);
        if (term.on == On::file) take_line_number(term);
        if (term.on == On::rule || term.on == On::call) require_known(term);
        terms.push_back(std::move(term));
    }
    return terms;
}

} // namespace

Suppressions::Suppressions(const Settings& settings) {
    for (const std::string& path : settings.values(option::suppress)) {
        const std::string text = read_text_file(path, suppression_file_limit);
        std::string_view rest = text;
        for (int number = 1; !rest.empty(); ++number) {
            const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
            rest.remove_prefix(line.size());
            rest.remove_prefix(rest.starts_with("\r\n") ? 2 : rest.empty() ? 0 : 1);
            try {
                if (auto terms = parse_terms(line); !terms.empty())
                    lines_.push_back(std::move(terms));
            } catch (const Error& error) {
                throw Error("{}:{}: {}", path, number, error.what());
            }
        }
    }
}

bool Suppressions::cover(const Entry& entry) const {
    return std::ranges::any_of(lines_, [&](const std::vector<Term>& terms) {
        return std::ranges::all_of(terms, [&](auto& term) { return term_matches(term, entry); });
    });
}

} // namespace clshim::findings
