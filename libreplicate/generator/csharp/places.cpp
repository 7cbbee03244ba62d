#include "csharp/places.h"

#include "schema/names.h"

namespace replicate::generator::csharp {
namespace {

constexpr std::string_view kSupport = "global::Replicate.Generated";

}  // namespace

std::string read_one(const Writer& out, const impl::Shape& shape, const std::string& place, Form form) {
  if (shape.form == impl::Shape::Form::String) return place + ".GetString()";
  if (shape.form < impl::Shape::Form::String) return fmt::format("{}.Get<{}>()", place, out.type(shape));
  return fmt::format("{}{}.Read<{}>()", place, shape.boxed ? ".Box()?" : "", out.type(shape, form));
}

std::string write_one(const impl::Shape& shape, const std::string& place, const std::string& value) {
  if (shape.form == impl::Shape::Form::String) return fmt::format("{}.SetString({});", place, value);
  if (shape.form < impl::Shape::Form::String) return fmt::format("{}.Set({});", place, value);
  return fmt::format("{}{}.Write({});", place, shape.boxed ? ".EmplaceBox()" : "", value);
}

std::string value_interfaces(const std::string& value) {
  return fmt::format("global::System.IEquatable<{0}>, {1}.IPlaceReader<{0}>, {1}.IPlaceWriter", value, kSupport);
}

void write_value_members(Writer& out, const std::string& value, const std::string& view) {
  out.gap();
  out.line("readonly {0} {1}.IPlaceReader<{0}>.Read({1}.Place place) => new {2}(place).ToValue();", value, kSupport,
           view);
  out.line("readonly void {0}.IPlaceWriter.Write({0}.Place place) => new {1}(place).Assign(this);", kSupport, view);
}

void write_view_members(Writer& out, const std::string& view, const std::string& opening) {
  out.line("private readonly {}.Place _place;", kSupport);
  out.gap();
  out.line("internal {}({}.Place place) => _place = place.{};", impl::last_part(view), kSupport, opening);
  out.gap();
  out.line("{0} {1}.IPlaceReader<{0}>.Read({1}.Place place) => new {0}(place);", view, kSupport);
  out.gap();
  out.line("/// <summary>The same view, for reading only.</summary>");
  out.line("public {0} AsReadOnly() => new {0}(_place.AsReadOnly());", view);
}

}  // namespace replicate::generator::csharp
