// The types of the string fields in generated structs. An object owns its text, as a String, so the text stays from
// step to step. A message only borrows its text, as a Text, while it is sent or handled.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

namespace replicate {

namespace detail {
template <class T>
concept StringLike = std::convertible_to<const T&, std::string_view>;
}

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
template <std::size_t N>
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
