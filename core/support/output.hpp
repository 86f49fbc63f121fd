// Where clshim's own text goes: stderr or a file, never the program's stdout.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace spdlog {
class logger;
} // namespace spdlog

namespace clshim {

// Each message is appended with one write, so threads and processes can share a file, and a crash
// loses nothing.
class TextOutput {
public:
    // "-" is stderr. Throws Error. `on_stop` is called if a file takes no more text.
    explicit TextOutput(
        const std::string& path, std::function<void()> on_stop = [] {});
    ~TextOutput();

    // `text` ends with its own newline.
    void write(std::string_view text) const;

private:
    std::unique_ptr<spdlog::logger> logger_;
};

const TextOutput& standard_error();

// "clshim: LEVEL: text" on stderr.
void say_error(std::string_view text);
void say_warning(std::string_view text);
void say_note(std::string_view text);

} // namespace clshim
