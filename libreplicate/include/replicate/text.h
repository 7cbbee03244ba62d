// The types of the string fields in generated structs. An object owns its text, as a String, so the text stays from
// step to step. A message only borrows its text, as a Text, while it is sent or handled. A table that another table
// holds always owns its text.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>

#include <replicate/c/dynamic_string.h>

namespace replicate {

namespace detail {

template <class T>
concept StringLike = std::convertible_to<const T&, std::string_view>;

inline constexpr std::size_t kAnyLength = ~std::size_t{0};

}  // namespace detail

// A string field of a message. When you send a message, the text that it views must last until `send` returns. In a
// message that you receive, the text lasts until the handler returns.
class Text {
 public:
  constexpr Text() = default;
  template <detail::StringLike T>
  constexpr Text(const T& text) : data_(std::string_view(text).data()), size_(std::string_view(text).size()) {}

  constexpr operator std::string_view() const { return view(); }
  constexpr std::string_view view() const { return {data_, size_}; }
  std::string str() const { return std::string(view()); }
  constexpr std::size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }

  template <detail::StringLike T>
  constexpr bool operator==(const T& other) const {
    return view() == std::string_view(other);
  }

 private:
  const char* data_ = nullptr;
  std::size_t size_ = 0;
};

// A string field of an object: up to N bytes of UTF-8, stored in place. Longer text is cut between characters.
template <std::size_t N = detail::kAnyLength>
class String {
 public:
  constexpr String() = default;
  template <detail::StringLike T>
  constexpr String(const T& text) {
    const std::string_view from(text);
    std::size_t size = from.size();
    if (size > N) {
      size = N;
      while (size > 0 && (static_cast<unsigned char>(from[size]) & 0xc0U) == 0x80U) --size;
    }
    for (std::size_t i = 0; i < size; ++i) data_[i] = from[i];
    size_ = static_cast<std::uint32_t>(size);
  }

  constexpr operator std::string_view() const { return view(); }
  constexpr std::string_view view() const { return {data_.data(), size_}; }
  std::string str() const { return std::string(view()); }
  constexpr const char* c_str() const { return data_.data(); }
  constexpr std::size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }

  template <detail::StringLike T>
  constexpr bool operator==(const T& other) const {
    return view() == std::string_view(other);
  }

 private:
  std::uint32_t size_ = 0;
  std::array<char, N + 1> data_{};
};

// `String<>` is a string field that has no `max_length`. It allocates the memory that its text needs, and copying it
// copies the text. A view of the text lasts until the string is next assigned, or until the step ends.
template <>
class String<detail::kAnyLength> {
 public:
  String() = default;
  template <detail::StringLike T>
  String(const T& text) {
    assign(text);
  }
  String(const String& other) noexcept { assign(other); }
  String(String&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  String& operator=(const String& other) noexcept {
    if (this != &other) assign(other);
    return *this;
  }
  String& operator=(String&& other) noexcept {
    String taken(std::move(other));
    std::swap(handle_, taken.handle_);
    return *this;
  }
  ~String() { assign({}); }

  operator std::string_view() const { return view(); }
  std::string_view view() const { return {c_str(), size()}; }
  std::string str() const { return std::string(view()); }
  const char* c_str() const { return handle_ != nullptr ? handle_->data : ""; }
  std::size_t size() const { return handle_ != nullptr ? handle_->size : 0; }
  bool empty() const { return size() == 0; }

  template <detail::StringLike T>
  bool operator==(const T& other) const {
    return view() == std::string_view(other);
  }

 private:
  void assign(std::string_view text) {
    if (handle_ != nullptr || !text.empty()) rep_string_assign(&handle_, {text.data(), text.size()});
  }

  rep_string* handle_ = nullptr;
};

template <class CharTraits>
std::basic_ostream<char, CharTraits>& operator<<(std::basic_ostream<char, CharTraits>& out,
                                                 const std::same_as<Text> auto& text) {
  return out << text.view();
}

template <class CharTraits, std::size_t N>
std::basic_ostream<char, CharTraits>& operator<<(std::basic_ostream<char, CharTraits>& out, const String<N>& text) {
  return out << text.view();
}

}  // namespace replicate
