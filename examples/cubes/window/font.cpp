#include "font.h"

#include <array>
#include <cstdint>

namespace cubes {
namespace {

// The glyphs of ASCII from the space to the underscore. Each byte is one row, with the top row first. The highest of a
// row's five bits is its leftmost dot.
constexpr std::array<std::uint64_t, 64> kGlyphs{
    0x00000000000000, 0x04040404040004, 0x0a0a0000000000, 0x0a0a1f0a1f0a0a,  //   ! " #
    0x040f140e051e04, 0x19190204081313, 0x0c12140815120d, 0x04040000000000,  // $ % & '
    0x02040808080402, 0x08040202020408, 0x00150e1f0e1500, 0x0004041f040400,  // ( ) * +
    0x00000000040408, 0x0000000e000000, 0x00000000000004, 0x01010204081010,  // , - . /
    0x0e11111511110e, 0x040c040404040e, 0x0e11010608101f, 0x1e01010e01011e,  // 0 1 2 3
    0x1111111f010101, 0x1f10101e01011e, 0x0e10101e11110e, 0x1f010102040404,  // 4 5 6 7
    0x0e11110e11110e, 0x0e11110f01010e, 0x00000400000400, 0x00000400040408,  // 8 9 : ;
    0x02040810080402, 0x00001f001f0000, 0x08040201020408, 0x0e110106040004,  // < = > ?
    0x0e11171517100e, 0x0e11111f111111, 0x1e11111e11111e, 0x0f10101010100f,  // @ A B C
    0x1e11111111111e, 0x1f10101e10101f, 0x1f10101e101010, 0x0f10101311110f,  // D E F G
    0x1111111f111111, 0x0e04040404040e, 0x0101010101110e, 0x1111121c121111,  // H I J K
    0x1010101010101f, 0x111b1515111111, 0x11191513111111, 0x0e11111111110e,  // L M N O
    0x1e11111e101010, 0x0e11111115120d, 0x1e11111e121111, 0x0f10100e01011e,  // P Q R S
    0x1f040404040404, 0x1111111111110e, 0x111111110a0a04, 0x11111115151b11,  // T U V W
    0x11110a040a1111, 0x11110a04040404, 0x1f01020408101f, 0x0e08080808080e,  // X Y Z [
    0x10100804020101, 0x0e02020202020e, 0x040a1100000000, 0x0000000000001f,  // \ ] ^ _
};

}  // namespace

bool glyph_has_dot(char character, int column, int row) {
  int code = static_cast<unsigned char>(character);
  if (code >= 'a' && code <= 'z') code += 'A' - 'a';
  if (code < ' ' || code > '_') code = '?';
  return (kGlyphs[code - ' '] >> ((kGlyphHeight - 1 - row) * 8 + kGlyphWidth - 1 - column) & 1U) != 0;
}

}  // namespace cubes
