// Reads a decimal number, with the same result on every platform and in every locale. It stands in for
// std::from_chars, which libc++ has only for integers.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace replicate::common {

// Returns the double that is nearest to `text`, such as "-1.5", ".5" or "2e-3". Returns nothing if the text holds
// anything else, even a space or a leading plus, or if the number is too large or too small for a double.
inline std::optional<double> parse_real(std::string_view text) {
  const auto skip = [&text](char sign) {
    const bool found = text.starts_with(sign);
    if (found) text.remove_prefix(1);
    return found;
  };
  const auto take_digits = [&text] {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
  };

  const bool negative = skip('-');
  std::string digits(take_digits());
  const std::string_view fraction = skip('.') ? take_digits() : std::string_view();
  digits += fraction;
  std::int64_t exponent = 0;
  if (skip('e') || skip('E')) {
    const bool below_one = !skip('+') && skip('-');
    const std::string_view power = take_digits();
    std::uint32_t size = 0;
    if (std::from_chars(power.data(), power.data() + power.size(), size).ec != std::errc()) return std::nullopt;
    exponent = below_one ? -std::int64_t{size} : size;
  }
  if (digits.empty() || !text.empty()) return std::nullopt;

  // strtod rounds correctly, but expects the locale's decimal separator. So it is given "1.25" as "125e-2".
  exponent -= static_cast<std::int64_t>(fraction.size());
  const double value = std::strtod((digits + 'e' + std::to_string(exponent)).c_str(), nullptr);
  const bool underflowed = value == 0 && digits.find_first_not_of('0') != std::string::npos;
  if (underflowed || value > std::numeric_limits<double>::max()) return std::nullopt;
  return negative ? -value : value;
}

}  // namespace replicate::common
