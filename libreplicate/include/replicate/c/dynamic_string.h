/* The string fields that have no `max_length`, and so take only the memory that their text needs. Such a field is a
 * `rep_string*`, which is null while the string is empty. A message's own strings are borrowed instead. */
#ifndef REPLICATE_C_DYNAMIC_STRING_H
#define REPLICATE_C_DYNAMIC_STRING_H

#include <replicate/c/base.h>

/* UTF-8 text, followed by a zero that `size` does not count. Only the library may allocate this. */
typedef struct rep_string {
  const char* data;
  size_t size;
} rep_string;

/* Replaces the string with a copy of `text`, which may lie in the string itself. An empty text frees it, so do that for
 * a struct of your own. The library frees the strings of its own objects. */
REP_API void rep_string_assign(rep_string** field, rep_text text) REP_NOEXCEPT;

#endif
