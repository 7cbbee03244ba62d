// Addresses as text. Errors here give the cause alone; the caller says what was being tried.
#pragma once

#include <string>
#include <string_view>

#include "link/enet/library.h"

namespace replicate::impl {

// Reads "HOST:PORT". If HOST has yet to be looked up, it is put in `name`, and `address` gets only the port.
Error parse_address(std::string_view text, ENetAddress& address, std::string& name);
// An error unless a client can connect to it.
Error check_connectable(const ENetAddress& address);
std::string to_string(const ENetAddress& address);

}  // namespace replicate::impl
