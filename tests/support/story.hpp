// Recording a scenario of tests/programs/story.cpp, and reading it back.
#pragma once

#include <filesystem>

#include <gmock/gmock.h>

#include "tests/support/trace.hpp"

namespace clshim::test {

class Story {
public:
    explicit Story(const Words& scenario, const Words& launcher = {"mock"}, int signal = 0)
        : outcome(clshim(launcher + Words{"-o", trace, "--", program("story")} + scenario)) {
        EXPECT_EQ(outcome.signal, signal) << outcome;
        EXPECT_LE(outcome.exit_code, 0) << outcome;
    }

    Outcome read(const std::string& verb, const Words& options = {}) const {
        return clshim(Words{verb, trace} + options);
    }
    Words show(const Words& options = {}) const { return lines(read("show", options).out); }
    std::vector<Json> objects(const Words& options = {}) const {
        std::vector<Json> all;
        for (const std::string& line : show(Words{"--format", "jsonl"} + options))
            all.push_back(Json::parse(line));
        return all;
    }
    Json report() const { return Json::parse(read("report", {"--format", "json"}).out); }
    // Of its one process.
    std::string file() const {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(trace)) {
            if (entry.path().extension() == ".clshim") return entry.path();
        }
        return "";
    }

    const Scratch scratch;
    const std::string trace = scratch / "trace";
    const Outcome outcome;
};

// The rows whose member has this value.
inline std::vector<Json> where(std::vector<Json> rows, const std::string& key, const Json& value) {
    std::erase_if(rows, [&](const Json& row) { return row.value(key, Json()) != value; });
    return rows;
}

} // namespace clshim::test
