#pragma once

#include <string>
#include <utility>

#include <replicate/c/base.h>

struct [[nodiscard]] rep_error {
  rep_code code = REP_OK;
  std::string message;

  explicit operator bool() const { return code != REP_OK; }
};

namespace replicate::impl {

using Error = rep_error;

// The form that crosses the C boundary: null for success, else the caller's to free.
rep_error* release(Error error);

// For a bug in the calling program only; never for anything that came from the network.
[[noreturn]] void fatal(const std::string& message);

// For what the caller could have checked beforehand.
inline void fatal_if(const Error& error) {
  if (error) fatal(error.message);
}

inline Error malformed(std::string what) { return {REP_BAD_PACKET, std::move(what)}; }
inline Error invalid(std::string message) { return {REP_INVALID, std::move(message)}; }

}  // namespace replicate::impl
