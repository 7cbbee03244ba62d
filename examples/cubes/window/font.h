// A bitmap font of capitals, digits and punctuation. The canvas reads it whenever it draws text.
#pragma once

namespace cubes {

inline constexpr int kGlyphWidth = 5;
inline constexpr int kGlyphHeight = 7;

// Whether a character's glyph has a dot at this place, counted from the top left. A small letter is drawn as its
// capital, and a character that the font lacks as a question mark.
bool glyph_has_dot(char character, int column, int row);

}  // namespace cubes
