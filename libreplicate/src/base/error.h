// How the library reports failure. A function that can fail returns an Error, which the C API hands to its caller. A
// misuse of the API is not an Error: it ends the program through `fatal`.
#pragma once

#include <string>
#include <utility>

#include <replicate/c/base.h>

// The public headers declare this type without its members. It converts to true if there is an error.
struct [[nodiscard]] rep_error {
  rep_code code = REP_OK;
  std::string message;

  explicit operator bool() const { return code != REP_OK; }
};

namespace replicate::impl {

using Error = rep_error;

// Converts an Error for the C API. Success becomes null, and anything else is allocated for the caller to free.
rep_error* release(Error error);

// Reports a bug in the calling program and aborts. Nothing that arrives from the network may lead here.
[[noreturn]] void fatal(const std::string& message);

// Aborts on an error that the calling program could have checked for beforehand.
inline void fatal_if(const Error& error) {
  if (error) fatal(error.message);
}

inline Error malformed(std::string what) { return {REP_BAD_PACKET, std::move(what)}; }
inline Error invalid(std::string message) { return {REP_INVALID, std::move(message)}; }

}  // namespace replicate::impl
