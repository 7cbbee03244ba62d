// rep_token_split, with which a client finds its token in a file or in pasted text before it connects. It has a file of
// its own, so that a client that links the static library gets none of the code that mints tokens, and no JSON.
#include <replicate/c/token.h>

#include "auth/text.h"

namespace impl = replicate::impl;

void rep_token_split(rep_text text, void (*found)(void* user, rep_text token), void* user) noexcept {
  for (const std::string& token : impl::find_tokens({text.data, text.size})) found(user, {token.data(), token.size()});
}
