// Reads the structs that a game passes to the functions of c/web.h. The browser's build of them uses this too.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

#include <replicate/web.h>

namespace replicate::web_impl {

// Members that the caller's version of the struct lacks read as zero. So do all members if `theirs` is null.
template <class T>
T read_options(const T* theirs) {
  T ours{};
  if (theirs == nullptr) return ours;
  if (theirs->size < sizeof(theirs->size)) rep_fatal("a struct's `size` member must be set to its sizeof");
  std::memcpy(&ours, theirs, std::min<std::size_t>(theirs->size, sizeof(T)));
  return ours;
}

inline std::string copy_text(rep_text text) { return text.data != nullptr ? std::string(text.data, text.size) : ""; }

inline WebConfig read_config(const rep_web_config* theirs) {
  const auto copy_texts = [](const rep_text* texts, std::size_t count) {
    std::vector<std::string> strings(count);
    std::transform(texts, texts + count, strings.begin(), copy_text);
    return strings;
  };
  const rep_web_config raw = read_options(theirs);
  return {.certificate_file = copy_text(raw.certificate_file),
          .certificate_key_file = copy_text(raw.certificate_key_file),
          .origins = copy_texts(raw.origins, raw.origin_count),
          .certificate_hashes = copy_texts(raw.certificate_hashes, raw.certificate_hash_count),
          .authority_file = copy_text(raw.authority_file)};
}

}  // namespace replicate::web_impl
