// clinfo --json. It is read as a stream of events, because it repeats keys and may be cut off.
#include <algorithm>
#include <sstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/profile/clinfo.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

// {"platforms": [{PLATFORM}...], "devices": [{"online": [{DEVICE}...]}...]}
class JsonReader {
public:
    using Json = nlohmann::json;

    JsonReader(std::string_view text, std::size_t start, const std::string& file)
        : text_(text), file_(file), stream_(std::string(text)) {
        stream_.seekg(static_cast<std::streamoff>(start));
    }

    std::vector<Readings> read() {
        Json::sax_parse(stream_, this, Json::input_format_t::json, false);
        return std::move(devices_);
    }

    static bool null() { return true; }
    static bool binary(Json::binary_t& /*bytes*/) { return true; }
    bool boolean(bool flag) { return value(flag ? "CL_TRUE" : "CL_FALSE"); }
    bool number_integer(Json::number_integer_t number) { return value(std::to_string(number)); }
    bool number_unsigned(Json::number_unsigned_t number) { return value(std::to_string(number)); }
    bool number_float(double /*number*/, const std::string& text) { return value(text); }
    bool string(std::string& text) { return value(text); }

    bool start_object(std::size_t /*size*/) {
        keys_.emplace_back();
        if (keys_.size() == 2 && keys_[0] == "platforms") {
            add_listed(platforms_, {}, file_);
            begin(platforms_.back());
        } else if (keys_.size() == 2 && keys_[0] == "devices") {
            ++platforms_listed_;
        } else if (keys_.size() == 3 && keys_[0] == "devices" && keys_[1] == "online") {
            const bool known = platforms_listed_ <= platforms_.size();
            add_listed(devices_, known ? platforms_[platforms_listed_ - 1] : Readings{}, file_);
            begin(devices_.back());
        }
        return true;
    }

    bool key(std::string& name) {
        keys_.back() = trim(name);
        if (keys_.size() != owner_depth_) return true;
        commit();
        query_ = query_named(name);
        reading_ = {"", line()};
        return true;
    }

    bool end_object() {
        if (keys_.size() == owner_depth_) {
            commit();
            owner_depth_ = 0;
        }
        keys_.pop_back();
        return true;
    }

    static bool start_array(std::size_t /*size*/) { return true; }
    static bool end_array() { return true; }

    bool parse_error(std::size_t /*position*/, const std::string& token,
                     const Json::exception& /*error*/) {
        const auto rest = text_.substr(position());
        if (rest.find('"') == std::string_view::npos) return false; // The text was cut off.
        refuse(file_, line(),
               fmt::format("the JSON is damaged at '{}'",
                           token.substr(token.size() - std::min<std::size_t>(token.size(), 40))));
    }

private:
    void begin(Readings& owner) {
        owner_ = &owner;
        owner_depth_ = keys_.size();
    }

    // A value counts only once something follows it: the last number may have lost digits.
    void commit() {
        if (query_ != 0) (*owner_)[query_] = reading_;
        query_ = 0;
    }

    bool value(const std::string& text) {
        if (query_ == 0) return true;
        std::string& all = reading_.text;
        const std::size_t depth = keys_.size() - owner_depth_;
        if (depth == 0 || (depth == 1 && keys_.back() == "raw")) {
            all.append(all.empty() ? "" : ", ") += text;
        } else if (depth == 2 && keys_.back() == "raw") {
            all += fmt::format(" {}:{}", keys_[owner_depth_], text);
        }
        check_length(query_, reading_, file_);
        return true;
    }

    std::size_t position() {
        return static_cast<std::size_t>(
            stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    }

    std::size_t line() {
        const std::size_t now = position();
        line_ += static_cast<std::size_t>(
            std::ranges::count(text_.substr(counted_, now - counted_), '\n'));
        counted_ = now;
        return line_;
    }

    std::string_view text_;
    const std::string& file_;
    std::istringstream stream_;
    std::size_t counted_ = 0;
    std::size_t line_ = 1;

    std::vector<std::string> keys_; // The current key of each open object.
    std::vector<Readings> platforms_;
    std::vector<Readings> devices_;
    std::size_t platforms_listed_ = 0;
    Readings* owner_ = nullptr; // The open platform or device.
    std::size_t owner_depth_ = 0;
    cl_uint query_ = 0;
    Reading reading_;
};

} // namespace

std::vector<Readings> read_clinfo_json(std::string_view text, std::size_t start,
                                       const std::string& file) {
    return JsonReader(text, start, file).read();
}

} // namespace clshim::profile
