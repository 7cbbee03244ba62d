// The parsers that secret_parsers.cpp and nested_parsers.cpp add to the `text` fuzz target.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fuzz {

// One part of the text target.
struct Parser {
  void (*read)(std::string_view text);
  std::vector<std::string> (*seeds)();
};

// Reads the input as a token that a client has sent.
Parser token_parser();
// Reads the input as a header, a line break and claims, and signs those with the right key. So it reaches the checks
// behind the signature.
Parser signed_token_parser();
Parser key_parser();
Parser packed_body_parser();
Parser patch_parser();

}  // namespace fuzz
