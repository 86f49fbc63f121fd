// Reads a capture file.
#pragma once

#include <memory>
#include <optional>

#include "core/profile/profile.hpp"
#include "core/results/records.hpp"

namespace clshim::results {

// The file that `path` stands for: itself, a run's, or that of the newest run that has one.
// Throws Error.
std::string locate_capture(const std::string& path);

// Any thread may use it. Damage throws Error.
class Reader {
public:
    // Chunks are most of a file, and are checked again whenever they are unpacked.
    enum class Check : bool { all_but_chunks, all };
    Reader(std::string path, Check check);

    struct Step {
        Digest launch;
        Digest command;
    };

    const std::string& path() const { return path_; }
    std::vector<profile::Profile> devices() const;
    const std::vector<Step>& steps() const { return steps_; }

    std::optional<std::string_view> find(Record kind, const Digest& id) const;
    template <class T>
    T get(Record kind, const Digest& id) const {
        return decoded<T>(require(kind, id));
    }
    Content content(const Digest& id) const;
    std::string unpack(const Content& content, std::size_t chunk) const;

private:
    void index(Check check);
    std::string_view require(Record kind, const Digest& id) const;
    template <class T>
    T decoded(std::string_view payload) const {
        T value{};
        RecordReader reader{payload};
        reader.get(value);
        if (reader.failed || !reader.rest.empty()) refuse_damaged(path_, "a record is malformed");
        return value;
    }

    std::string path_;
    std::shared_ptr<const char> mapping_;
    std::string_view bytes_;
    std::array<ByDigest<std::string_view>, static_cast<std::size_t>(Record::kinds)> payloads_;
    std::vector<std::string_view> devices_;
    std::vector<Step> steps_;
};

} // namespace clshim::results
