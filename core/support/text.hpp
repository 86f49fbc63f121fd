#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clshim {

// The non-empty runs between any of the separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = " \t\r\n");
std::string_view trim(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);
std::string lowercase(std::string_view text);

// "a, b or c"
std::string list_text(const std::vector<std::string_view>& items, std::string_view last = "or");

// The candidate that `word` most likely stands for, or nothing if none is close.
std::string_view nearest(std::string_view word, const std::vector<std::string_view>& candidates);
// "; did you mean X?", or nothing.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& candidates);

// Length of the valid UTF-8 character that starts `text`, or 0.
std::size_t utf8_length(std::string_view text);
// Text that is not ours, made safe for a terminal: control characters and invalid UTF-8 are
// escaped as in C. Newlines and tabs stay if `keep_layout` is set.
std::string printable(std::string_view text, bool keep_layout = false);

} // namespace clshim
