#include "core/profile/built_in.hpp"
#include "core/profile/profile_file.hpp"
#include "core/support/files.hpp"

namespace clshim::profile {

std::vector<Profile> load(const std::string& name_or_path) {
    const BuiltIn* built_in = find_built_in(name_or_path);
    const std::string text =
        built_in != nullptr ? std::string(built_in->text) : read_text_file(name_or_path, 1 << 20);
    Draft draft = read_profile_file(text, name_or_path,
                                    [](const std::string& base) { return load(base).front(); });
    draft.profile.name = name_or_path;
    draft.set(CL_DEVICE_EXTENSIONS_WITH_VERSION, draft.text(CL_DEVICE_EXTENSIONS));
    draft.set(CL_PLATFORM_EXTENSIONS_WITH_VERSION, draft.text(CL_PLATFORM_EXTENSIONS));
    return {draft.profile};
}

} // namespace clshim::profile
