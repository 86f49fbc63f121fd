// A kernel's launch, and typed, bounds-checked views of its arguments. It needs C++17.
#pragma once

#include <array>
#include <cstring>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "testing.h"

namespace clshim::mock {

class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Argument {
public:
    explicit Argument(const clshim_argument& given)
        : name(given.name), type_name(given.type_name), raw_(given) {
        if (given.kind == CLSHIM_VALUE) bytes_.assign(static_cast<char*>(given.data), given.size);
    }

    std::string name;
    std::string type_name;

    // Of the value, the buffer, the image or the local memory.
    std::size_t size_in_bytes() const { return raw_.size; }

    // T is a value's type, a Buffer, an Image, Local or Argument. Throws Error if it does not fit.
    template <class T>
    T as() const {
        if constexpr (std::is_class_v<T> && std::is_constructible_v<T, const Argument&>) {
            return T(*this);
        } else {
            static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>,
                          "take a pointer argument as a clshim::mock::Buffer");
            expect<T>(CLSHIM_VALUE, "a value");
            if (sizeof(T) != raw_.size) refuse_size(raw_.size, sizeof(T));
            T value;
            std::memcpy(&value, bytes_.data(), sizeof value);
            return value;
        }
    }

private:
    template <class T>
    friend class Buffer;
    template <class T>
    friend class Image;
    friend struct Local;

    [[noreturn]] void refuse(const std::string& reason) const {
        throw Error("argument '" + type_name + ' ' + name + "' " + reason);
    }
    [[noreturn]] void refuse_size(std::size_t actual, std::size_t taken) const {
        refuse("needs a type of " + std::to_string(actual) + " bytes, not " +
               std::to_string(taken));
    }

    // A vector counts as its elements. Nothing is known of structures.
    template <class T>
    void expect(clshim_argument_kind kind, const char* what) const {
        if (raw_.kind != kind) refuse(std::string("is not ") + what);
        constexpr std::pair<std::string_view, std::size_t> scalars[] = {
            {"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"half", 2},  {"int", 4},
            {"uint", 4}, {"long", 8},  {"ulong", 8}, {"float", 4},  {"double", 8}};
        const std::string scalar = type_name.substr(0, type_name.find_last_not_of("0123468*") + 1);
        for (const auto& [known, size] : scalars) {
            if (!std::is_arithmetic_v<T> || scalar != known) continue;
            if (std::is_floating_point_v<T> != (scalar == "float" || scalar == "double"))
                refuse(std::is_floating_point_v<T> ? "is not floating-point" : "is not an integer");
            if (size != sizeof(T)) refuse_size(size, sizeof(T));
        }
    }

    template <class T>
    T* memory(clshim_argument_kind kind, const char* what) const {
        expect<T>(kind, what);
        if (raw_.data == nullptr && raw_.size != 0) refuse("has its bytes only in a stand-in");
        if (!std::is_const_v<T> && raw_.writable == 0) refuse("is read-only: take const elements");
        return static_cast<T*>(raw_.data);
    }

    clshim_argument raw_;
    std::string bytes_;
};

// Global or constant memory, or SVM from the pointer to its allocation's end. It lasts as long as
// the stand-in's call. Iterators are checked as indices are.
template <class T>
class Buffer {
public:
    class Iterator {
    public:
        using iterator_category = std::random_access_iterator_tag;
        using value_type = std::remove_const_t<T>;
        using difference_type = std::ptrdiff_t;
        using pointer = T*;
        using reference = T&;

        Iterator() = default;
        Iterator(Buffer buffer, difference_type index) : buffer_(buffer), index_(index) {}

        T& operator[](difference_type n) const { return buffer_[index_ + n]; }
        T& operator*() const { return (*this)[0]; }
        T* operator->() const { return &**this; }
        Iterator operator+(difference_type n) const { return {buffer_, index_ + n}; }
        Iterator operator-(difference_type n) const { return *this + -n; }
        friend Iterator operator+(difference_type n, const Iterator& at) { return at + n; }
        Iterator& operator+=(difference_type n) { return *this = *this + n; }
        Iterator& operator-=(difference_type n) { return *this += -n; }
        Iterator& operator++() { return *this += 1; }
        Iterator& operator--() { return *this -= 1; }
        Iterator operator++(int) { return ++*this - 1; }
        Iterator operator--(int) { return --*this + 1; }
        difference_type operator-(const Iterator& other) const { return index_ - other.index_; }
        bool operator==(const Iterator& other) const { return index_ == other.index_; }
        bool operator!=(const Iterator& other) const { return index_ != other.index_; }
        bool operator<(const Iterator& other) const { return index_ < other.index_; }
        bool operator>(const Iterator& other) const { return index_ > other.index_; }
        bool operator<=(const Iterator& other) const { return index_ <= other.index_; }
        bool operator>=(const Iterator& other) const { return index_ >= other.index_; }

    private:
        Buffer buffer_;
        difference_type index_ = 0;
    };

    explicit Buffer(const Argument& argument)
        : argument_(&argument), data_(argument.memory<T>(CLSHIM_BUFFER, "a buffer")),
          size_(argument.size_in_bytes() / sizeof(T)) {}

    std::size_t size() const { return size_; }
    T& operator[](std::size_t index) const {
        if (index >= size_) {
            argument_->refuse("has " + std::to_string(size_) + " elements, so index " +
                              std::to_string(static_cast<std::ptrdiff_t>(index)) +
                              " is out of bounds");
        }
        return data_[index];
    }
    Iterator begin() const { return {*this, 0}; }
    Iterator end() const { return begin() + static_cast<std::ptrdiff_t>(size_); }

private:
    Buffer() = default;

    const Argument* argument_ = nullptr;
    T* data_ = nullptr;
    std::size_t size_ = 0;
};

// T is one pixel as it is stored, such as cl_uchar4. An array's index is z.
template <class T>
class Image {
public:
    explicit Image(const Argument& argument)
        : argument_(&argument), data_(argument.memory<Byte>(CLSHIM_IMAGE, "an image")) {
        if (raw().element_size != sizeof(T)) argument.refuse_size(raw().element_size, sizeof(T));
    }

    std::size_t width() const { return raw().extent[0]; }
    std::size_t height() const { return raw().extent[1]; }
    std::size_t depth() const { return raw().extent[2]; }
    T& operator()(std::size_t x, std::size_t y = 0, std::size_t z = 0) const {
        const std::size_t at = x * sizeof(T) + y * raw().row_pitch + z * raw().slice_pitch;
        if (x >= width() || y >= height() || z >= depth() || at + sizeof(T) > raw().size) {
            argument_->refuse("has the size " + text(width(), height(), depth()) + ", so pixel " +
                              text(x, y, z) + " is out of bounds");
        }
        return *reinterpret_cast<T*>(data_ + at);
    }

private:
    using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;

    static std::string text(std::size_t x, std::size_t y, std::size_t z) {
        return '(' + std::to_string(x) + ", " + std::to_string(y) + ", " + std::to_string(z) + ')';
    }
    const clshim_argument& raw() const { return argument_->raw_; }

    const Argument* argument_;
    Byte* data_;
};

// A stand-in does the work of all groups at once, so it gets only the size of their local memory.
struct Local {
    explicit Local(const Argument& argument) : size_in_bytes(argument.size_in_bytes()) {
        argument.expect<Local>(CLSHIM_LOCAL, "local memory");
    }
    std::size_t size_in_bytes;
};

struct Launch {
    using Size = std::array<std::size_t, 3>;

    explicit Launch(const clshim_launch& given)
        : kernel(given.kernel), device(given.device), work_dim(given.work_dim),
          global_offset(size_of(given.global_offset)), global_size(size_of(given.global_size)),
          local_size(size_of(given.local_size)),
          arguments(given.arguments, given.arguments + given.num_arguments) {}

    const Argument& argument(std::string_view name) const {
        for (const Argument& each : arguments) {
            if (each.name == name) return each;
        }
        throw Error("kernel " + kernel + " has no argument '" + std::string(name) + "'");
    }

    std::string kernel;
    std::string device; // Such as "device#1".
    unsigned work_dim;
    Size global_offset;
    Size global_size; // Unused dimensions are 1.
    Size local_size;  // Zeros if the program left it to the device.
    std::vector<Argument> arguments;

private:
    static Size size_of(const std::size_t* sizes) { return {sizes[0], sizes[1], sizes[2]}; }
};

} // namespace clshim::mock
