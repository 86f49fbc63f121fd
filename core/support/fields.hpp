// Structures as bytes. A type takes part through a fields() function that ties its members.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace clshim {

// An enumeration gives its own.
template <class T>
constexpr std::uint64_t largest_value = std::numeric_limits<T>::max();

using TextMap = std::map<std::string, std::string>;

// Numbers take seven bits a byte, and the eighth says that more follow.
inline constexpr unsigned more_bytes = 0x80;

struct RecordWriter {
    template <class T>
    void put(const T& value) {
        if constexpr (std::is_scalar_v<T>) {
            auto number = static_cast<std::uint64_t>(value);
            for (; number >= more_bytes; number >>= 7)
                bytes += static_cast<char>(number | more_bytes);
            bytes += static_cast<char>(number);
        } else if constexpr (requires { value.size(); }) {
            put(value.size());
            for (const auto& item : value) put(item);
        } else {
            std::apply([&](auto&... field) { (put(field), ...); }, fields(const_cast<T&>(value)));
        }
    }
    void put(const std::string& text) {
        put(text.size());
        bytes += text;
    }
    void put(const TextMap::value_type& entry) {
        put(entry.first);
        put(entry.second);
    }

    std::string bytes;
};

// Every item uses up input before the next is made, so a false count allocates little.
struct RecordReader {
    std::uint64_t number(std::uint64_t largest) {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64 && !rest.empty(); shift += 7) {
            const auto byte = static_cast<unsigned char>(rest.front());
            rest.remove_prefix(1);
            value |= std::uint64_t{byte & ~more_bytes} << shift;
            if (byte < more_bytes && value <= largest) return value;
            if (byte < more_bytes) break;
        }
        failed = true;
        return 0;
    }
    template <class T>
    void get(T& value) {
        if constexpr (std::is_scalar_v<T>) {
            value = static_cast<T>(number(largest_value<T>));
        } else {
            std::apply([&](auto&... field) { (get(field), ...); }, fields(value));
        }
    }
    template <class T>
    void get(std::vector<T>& items) {
        for (auto count = number(rest.size()); count > 0 && !failed; --count)
            get(items.emplace_back());
    }
    void get(TextMap& entries) {
        for (auto count = number(rest.size()); count > 0 && !failed; --count) {
            std::string key;
            get(key);
            get(entries[key]);
        }
    }
    void get(std::string& text) {
        const std::size_t size = number(rest.size());
        text = rest.substr(0, size);
        rest.remove_prefix(text.size());
        failed |= text.size() != size;
    }

    std::string_view rest;
    bool failed = false;
};

} // namespace clshim
