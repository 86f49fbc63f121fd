#include "core/frontend/options.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/frontend/limits.hpp"
#include "core/support/text.hpp"

namespace clshim::frontend {
namespace {

enum OptionTrait : unsigned {
    compiles = 1U << 0,
    links = 1U << 1,
    to_clang = 1U << 2,  // Clang takes it under the same name.
    no_effect = 1U << 3, // On what a kernel computes.
    math = compiles | links | to_clang,
};

struct StandardOption {
    std::string_view name;
    unsigned traits;
    bool BuildOptions::*sets = nullptr;
};

// OpenCL API: "Compiler Options" and "Linker Options".
constexpr StandardOption standard_options[] = {
    {"-cl-single-precision-constant", compiles | to_clang},
    {"-cl-denorms-are-zero", compiles | links},
    {"-cl-fp32-correctly-rounded-divide-sqrt", compiles, &BuildOptions::rounded_divide_sqrt},
    {"-cl-opt-disable", compiles},
    {"-cl-strict-aliasing", compiles},
    {"-cl-uniform-work-group-size", compiles, &BuildOptions::uniform_groups},
    {"-cl-no-subgroup-ifp", compiles | links},
    {"-cl-mad-enable", compiles},
    {"-cl-no-signed-zeros", math},
    {"-cl-unsafe-math-optimizations", math},
    {"-cl-finite-math-only", math},
    {"-cl-fast-relaxed-math", math},
    {"-w", compiles | to_clang | no_effect},
    {"-Werror", compiles | to_clang | no_effect, &BuildOptions::warnings_are_errors},
    {"-cl-kernel-arg-info", compiles | no_effect, &BuildOptions::argument_info},
    {"-g", compiles | no_effect},
    {"-create-library", links, &BuildOptions::create_library},
    {"-enable-link-options", links, &BuildOptions::enable_link_options},
};

struct VendorOptions {
    CompilerVendor vendor;
    std::string_view name;
    std::string_view options; // A final * stands for any ending.
};

// These steer code generation, so they are accepted and dropped.
constexpr VendorOptions vendor_options[] = {
    {CompilerVendor::nvidia, "NVIDIA", "-cl-nv-* -nv-*"},
    {CompilerVendor::amd, "AMD",
     "-O -O0 -O1 -O2 -O3 -O4 -O5 -Os -Og -fbin-* -fno-bin-* -save-temps* -legacy -Wf,* -Wb,* "
     "-mcumode -mno-cumode -mwavefrontsize64 -mno-wavefrontsize64 -mcode-object-version=* "
     "-fper-pointer-uav -fno-alias -finline -fno-inline"},
    {CompilerVendor::intel, "Intel",
     "-cl-intel-* -ze-* -igc_opts -gline-tables-only -profiling -auto-prefetch-level=* "
     "-cl-take-global-address -cl-skip-fde -cl-match-sincospi -cl-replace-global-offsets-by-zero"},
    {CompilerVendor::arm, "Arm", "-cl-arm-* -fkernel-* -fno-kernel-* -fregister-allocation=*"},
    {CompilerVendor::qualcomm, "Qualcomm", "-qcom-* -cl-qcom-* -O0 -O1 -O2 -O3"},
};

constexpr std::string_view known_languages =
    "CL1.0 CL1.1 CL1.2 CL2.0 CL3.0 CL3.1 CLC++ CLC++1.0 CLC++2021";

bool matches_any(std::string_view patterns, std::string_view word) {
    return std::ranges::any_of(split(patterns), [&](std::string_view pattern) {
        return pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1))
                                      : word == pattern;
    });
}

bool is_portable(std::string_view word) {
    if (word.starts_with("-I") || word.starts_with("-D")) return true;
    return word != "-Werror" &&
           std::ranges::count(standard_options, word, &StandardOption::name) > 0;
}

class OptionParser {
public:
    OptionParser(std::string_view text, Stage stage, CompilerVendor vendor)
        : rest_(text), stage_(stage == Stage::compile ? compiles : links), vendor_(vendor) {}

    BuildOptions parse() && {
        while (!(rest_ = trim(rest_)).empty()) {
            const std::string_view from = rest_;
            const std::string word = next_word();
            take(word);
            if (is_portable(word))
                options_.portable.append(from.substr(0, from.size() - rest_.size())).push_back(' ');
        }
        if (options_.enable_link_options && !options_.create_library)
            refuse("-enable-link-options needs -create-library");
        return std::move(options_);
    }

private:
    // As a shell splits words, but a single quote inside one starts a character constant, and a
    // backslash is special only before a double quote or a space.
    std::string next_word() {
        std::string word;
        char quote = 0;
        for (; !rest_.empty(); rest_.remove_prefix(1)) {
            const char c = rest_.front();
            if (quote == 0 && trim(rest_.substr(0, 1)).empty()) break;
            if (rest_.starts_with("\\\"") || rest_.starts_with("\\ ")) {
                rest_.remove_prefix(1);
                word += rest_.front();
            } else if (quote != 0 && c == quote) {
                quote = 0;
            } else if (quote == 0 && (c == '"' || (c == '\'' && (word.empty() || word == "-I")))) {
                quote = c;
            } else {
                word += c;
            }
        }
        if (quote != 0) refuse(fmt::format("the options lack a closing {}", quote));
        return word;
    }

    // "-Dvalue" or "-D value".
    std::string value_of(const std::string& word) {
        rest_ = trim(rest_);
        std::string value = word.size() > 2 ? word.substr(2) : next_word();
        if (value.empty()) refuse(word + " needs a value");
        return value;
    }

    void take(const std::string& word) {
        const auto* option = std::ranges::find(standard_options, word, &StandardOption::name);
        if (option != std::end(standard_options)) return take_standard(*option);
        if (stage_ == compiles) {
            if (word.starts_with("-I"))
                return options_.include_directories.push_back(value_of(word));
            if (word.starts_with("-D")) return take_macro(value_of(word));
            if (word.starts_with("-cl-std=")) return take_language(word);
        }
        take_nonstandard(word);
    }

    void take_standard(const StandardOption& option) {
        if ((option.traits & stage_) == 0) {
            refuse(fmt::format("{} is not a {} option", option.name,
                               stage_ == links ? "linker" : "compiler"));
        }
        if (option.sets != nullptr) options_.*option.sets = true;
        if ((option.traits & to_clang) != 0) options_.clang_flags.emplace_back(option.name);
        if ((option.traits & no_effect) == 0) note(option.name);
    }

    void take_macro(const std::string& definition) {
        if (definition.starts_with('-'))
            refuse(fmt::format("-D needs a macro name, not '{}'", printable(definition)));
        options_.clang_flags.push_back("-D" + definition);
        note(options_.clang_flags.back());
    }

    void take_language(const std::string& word) {
        options_.language = word.substr(word.find('=') + 1);
        if (options_.error.empty() && !matches_any(known_languages, options_.language)) {
            refuse(fmt::format("'{}' names no language; use {}", printable(word),
                               list_text(split(known_languages))));
        }
        note(word);
    }

    void take_nonstandard(const std::string& word) {
        note(word);
        // These take their value as the next word.
        if (word == "-cl-nv-maxrregcount" || word == "-cl-nv-opt-level" || word == "-igc_opts" ||
            word == "-cl-nv-arch") {
            rest_ = trim(rest_);
            note(next_word());
        }
        if (options_.error.empty()) require_vendors_own(word);
    }

    void require_vendors_own(const std::string& word) {
        std::vector<std::string_view> owners;
        for (const VendorOptions& row : vendor_options) {
            if (!matches_any(row.options, word)) continue;
            if (row.vendor == vendor_) return;
            owners.push_back(row.name);
        }
        if (!owners.empty()) {
            return refuse(fmt::format("'{}' is an option for {} devices only", printable(word),
                                      list_text(owners, "and")));
        }
        std::vector<std::string_view> names;
        for (const StandardOption& option : standard_options) names.push_back(option.name);
        refuse(fmt::format("unknown option '{}'{}", printable(word), suggestion(word, names)));
    }

    void note(std::string_view word) { options_.meaning.append(word).push_back('\0'); }

    void refuse(std::string reason) {
        if (options_.error.empty()) options_.error = std::move(reason);
    }

    std::string_view rest_;
    unsigned stage_;
    CompilerVendor vendor_;
    BuildOptions options_;
};

} // namespace

BuildOptions parse_build_options(std::string_view text, Stage stage, CompilerVendor vendor) {
    if (text.size() > limit::options_mib << 20)
        return {fmt::format("the options are longer than the limit of {} MiB", limit::options_mib)};
    return OptionParser(text, stage, vendor).parse();
}

} // namespace clshim::frontend
