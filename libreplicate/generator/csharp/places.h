// The code with which tables and unions alike reach the library's memory. It all goes through the binding's Place,
// which checks each access and knows every offset.
#pragma once

#include <string>

#include "csharp/writer.h"

namespace replicate::generator::csharp {

// An expression that reads one value of this shape from the Place `place`, or null if `place` ends in "?" and is null.
std::string read_one(const Writer& out, const impl::Shape& shape, const std::string& place, Form form);
// A statement that writes `value` there.
std::string write_one(const impl::Shape& shape, const std::string& place, const std::string& value);

// The interfaces of a plain value, and the members that implement them, which go through its view.
std::string value_interfaces(const std::string& value);
void write_value_members(Writer& out, const std::string& value, const std::string& view);

// The members that every view begins with. `opening` is the call that tells the Place what it holds.
void write_view_members(Writer& out, const std::string& view, const std::string& opening);

}  // namespace replicate::generator::csharp
