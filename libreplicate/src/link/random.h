// Makes and compares secrets, with libsodium. Keys, resume secrets and handshakes use it when they are set up.
#pragma once

#include <cstdint>
#include <span>

#include "base/bytes.h"

namespace replicate::impl {

// Call this before any other use of libsodium. Any thread may call it, any number of times.
void start_sodium();

// Takes the bytes from the system's secure generator.
void fill_random(std::span<std::uint8_t> bytes);

// Compares in a time that depends on the sizes alone, so that timing does not reveal where two secrets differ.
bool same_secret(Bytes a, Bytes b);

}  // namespace replicate::impl
