// Finds a profile by name or path, and takes it through reading, completing and checking.
#include <algorithm>

#include <unistd.h>

#include "core/profile/built_in.hpp"
#include "core/profile/clinfo.hpp"
#include "core/profile/complete.hpp"
#include "core/profile/profile_file.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

constexpr std::size_t largest_file = 4 << 20;
constexpr std::size_t longest_chain = 16;

// The files that are being read, the outermost first.
using Chain = std::vector<std::string>;

std::vector<Draft> find_drafts(const std::string& name, const std::string& folder,
                               const Chain& chain);

std::vector<Draft> finished(std::vector<Draft> drafts) {
    for (Draft& draft : drafts) {
        complete(draft);
        check(draft);
    }
    return drafts;
}

std::vector<Profile> profiles_of(const std::vector<Draft>& drafts) {
    std::vector<Profile> profiles;
    profiles.reserve(drafts.size());
    for (const Draft& draft : drafts) profiles.push_back(draft.profile);
    return profiles;
}

std::vector<Draft> read_drafts(std::string_view text, const std::string& file, Chain chain) {
    if (const auto nul = text.find('\0'); nul != std::string_view::npos) {
        refuse(file, lines_of(text.substr(0, nul + 1)).size(),
               "it has a NUL byte, so it is binary or UTF-16; save it as UTF-8 text");
    }
    if (!is_profile_file(text)) return read_clinfo(text, file);

    chain.push_back(file);
    const std::size_t name_start = file.rfind('/') + 1;
    Draft draft = read_profile_file(text, file, [&](const std::string& base) {
        auto drafts = finished(find_drafts(base, file.substr(0, name_start), chain));
        if (drafts.size() > 1) {
            throw Error("{0} has several devices ({1}); pick one, as in {0}#0", base,
                        device_list(profiles_of(drafts)));
        }
        return std::move(drafts.front().profile);
    });
    if (draft.profile.name.empty()) {
        const std::string name = file.substr(name_start);
        draft.profile.name = name.ends_with(".profile") ? name.substr(0, name.rfind('.')) : name;
    }
    std::vector<Draft> drafts;
    drafts.push_back(std::move(draft));
    return drafts;
}

[[noreturn]] void refuse_name(const std::string& name) {
    std::vector<std::string_view> names;
    for (const BuiltIn& built_in : built_ins()) names.push_back(built_in.name);
    const std::string hint = suggestion(name, names);
    throw Error("'{}' is neither a file nor a built-in device{}", printable(name),
                hint.empty() ? fmt::format(" ({})", list_text(names)) : hint);
}

std::vector<Draft> find_drafts(const std::string& name, const std::string& folder,
                               const Chain& chain) {
    if (const BuiltIn* built_in = find_built_in(name))
        return read_drafts(built_in->text, name, chain);
    const std::string whole = name.starts_with('/') ? name : folder + name;
    const auto exists = [](const std::string& path) { return access(path.c_str(), F_OK) == 0; };
    const std::string path = exists(whole) ? whole : whole.substr(0, whole.rfind('#'));
    if (name.empty() || !exists(path)) refuse_name(whole);
    // The length also ends a circle whose paths are spelt differently each time round.
    if (std::ranges::count(chain, path) > 0 || chain.size() >= longest_chain)
        throw Error("{} extends itself, or more than {} profiles", path, longest_chain);
    auto drafts = read_drafts(read_text_file(path, largest_file), path, chain);
    if (path == whole) return drafts;
    try {
        return {drafts[pick_device(profiles_of(drafts), whole.substr(path.size() + 1))]};
    } catch (const Error& error) {
        refuse(path, 0, error.what());
    }
}

std::vector<Profile> presented(std::vector<Draft> drafts) {
    std::vector<Profile> profiles;
    for (Draft& draft : finished(std::move(drafts))) profiles.push_back(present(std::move(draft)));
    return profiles;
}

} // namespace

std::vector<Profile> load(const std::string& name_or_path) {
    return presented(find_drafts(name_or_path, "", {}));
}

std::vector<Profile> parse(std::string_view text, const std::string& file) {
    return presented(read_drafts(text, file, {}));
}

} // namespace clshim::profile
