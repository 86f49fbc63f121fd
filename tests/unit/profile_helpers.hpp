#pragma once

#include <gmock/gmock.h>

#include "core/profile/device_info.hpp"
#include "core/profile/values.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clshim::profile {

// The answer as a profile file would spell it.
inline std::string answer(const Profile& profile, cl_uint query) {
    const Answers& answers = query < CL_DEVICE_TYPE ? profile.platform : profile.device;
    const auto found = answers.find(query);
    return found == answers.end() ? "(none)" : value_text(*api::find_query(query), found->second);
}

inline std::string clinfo_sample(const std::string& name) {
    return read_file(SOURCE_DIR "/tests/data/clinfo/" + name, 1 << 20);
}

// The message that the action is refused with.
template <class Action>
std::string refusal_of(Action action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "(accepted)";
}

inline std::string refusal(const std::string& text) {
    return refusal_of([&] { parse(text, "x"); });
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_NE(text.find(from), std::string::npos) << from;
    for (auto at = text.find(from); at < text.size(); at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

inline bool has_format(const Profile& profile, cl_mem_object_type type, cl_mem_flags access,
                       cl_image_format wanted) {
    for (const ImageFormats& list : profile.image_formats) {
        for (const auto& [order, channel] : list.formats) {
            if (list.image_type == type && list.access == access &&
                order == wanted.image_channel_order && channel == wanted.image_channel_data_type)
                return true;
        }
    }
    return false;
}

inline void expect_same_answers(const Profile& a, const Profile& b) {
    for (const api::Query& query : api::queries()) {
        if (!belongs_in_profile(query)) continue;
        EXPECT_EQ(answer(a, query.value), answer(b, query.value)) << query.name;
    }
    EXPECT_EQ(a.kernel_work_group_multiple, b.kernel_work_group_multiple);
    EXPECT_EQ(a.withheld, b.withheld);
    EXPECT_EQ(a.compiler_target, b.compiler_target);
    EXPECT_EQ(a.tolerated_rules, b.tolerated_rules);
}

} // namespace clshim::profile
