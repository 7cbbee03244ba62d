// Converts between ENet's addresses and text. The UDP endpoint parses its address whenever it opens a link. An error
// here gives only the cause, and the caller adds what was being tried.
#pragma once

#include <string>
#include <string_view>

#include "link/enet/library.h"

namespace replicate::impl {

// Reads "HOST:PORT". If HOST has yet to be looked up, it is put in `name`, and `address` gets only the port.
Error parse_address(std::string_view text, ENetAddress& address, std::string& name);
// Refuses 0.0.0.0 and the broadcast address, to which a client cannot connect.
Error check_connectable(const ENetAddress& address);
std::string to_string(const ENetAddress& address);

}  // namespace replicate::impl
