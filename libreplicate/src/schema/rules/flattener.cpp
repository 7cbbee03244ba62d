#include "schema/rules/flattener.h"

#include <algorithm>
#include <cstring>

#include "base/finite.h"
#include "schema/rules/attributes.h"
#include "schema/rules/quantisation.h"

namespace replicate::impl {
namespace {

bool is_four_floats(const Struct& structure) {
  std::uint32_t count = 0;
  for (const Struct::Member& member : structure.members) {
    if (member.shape.form != Shape::Form::Scalar || member.shape.scalar != Scalar::F32) return false;
    count += std::max(member.shape.array_length, 1U);
  }
  return count == 4;
}

}  // namespace

void Flattener::add_field(const FieldDeclaration& field, const Shape& shape, const Variable& prototype) {
  Variable first = prototype;
  first.cluster = new_cluster();
  add_member(field, shape, std::move(first));
}

void Flattener::add_indirect(const FieldDeclaration& field, Variable variable, bool passed_on) {
  enter(field);
  variable.cluster = new_cluster();
  variable.smooth = false;
  finish(std::move(variable));
  leave(field, !passed_on);
}

void Flattener::add_selector(Variable variable) {
  variable.cluster = new_cluster();
  variable.smooth = false;
  layout_.variables.push_back(std::move(variable));
}

void Flattener::add_member(const FieldDeclaration& field, const Shape& shape, Variable prototype) {
  enter(field);
  if (shape.array_length == 0) {
    add_value(field, shape, std::move(prototype));
  } else {
    const std::uint32_t stride = plain_size(shape);
    prototype.cluster = new_cluster();
    for (std::uint32_t i = 0; i < shape.array_length && layout_.variables.size() <= kMostVariables; ++i) {
      // In an array of numbers, each element copies the one before, which saves parsing the attributes again.
      const bool copy = i > 0 && shape.structure == nullptr;
      Variable element = copy ? layout_.variables.back() : prototype;
      element.offset = prototype.offset + i * stride;
      element.path = prototype.path + "[" + std::to_string(i) + "]";
      if (copy) {
        std::memcpy(&layout_.defaults[element.offset], &layout_.defaults[prototype.offset], stride);
        finish(std::move(element));
      } else {
        add_value(field, shape, std::move(element));
      }
    }
  }
  leave(field);
}

void Flattener::add_struct(const RecordDeclaration& declaration, const Struct& structure, Variable prototype) {
  enter(declaration);
  if (is_four_floats(structure) && use("quaternion") != nullptr) {
    add_quaternion(structure, std::move(prototype));
  } else {
    prototype.cluster = new_cluster();
    for (std::size_t i = 0; i < structure.members.size() && layout_.variables.size() <= kMostVariables; ++i) {
      Variable inner = prototype;
      inner.offset += structure.members[i].offset;
      inner.path += "." + structure.members[i].name;
      add_member(declaration.fields[i], structure.members[i].shape, std::move(inner));
    }
  }
  leave(declaration);
}

void Flattener::add_value(const FieldDeclaration& field, const Shape& shape, Variable prototype) {
  if (shape.structure != nullptr)
    return add_struct(symbols_.record(field.index), *shape.structure, std::move(prototype));
  prototype.scalar = shape.scalar;
  prototype.size = size_of(shape.scalar);
  prototype.enumeration = shape.enumeration;
  if (shape.reference) {
    prototype.coding = Coding::Reference;
    prototype.target = shape.target;
    prototype.bits = 64;
    prototype.words = 2;
    if (field.default_integer != 0) diagnostics_.add(field.location, "a reference starts as null; remove the default");
  } else {
    set_number_coding(prototype);
    if (prototype.coding == Coding::Exact && !is_finite(field.default_real)) {
      prototype.non_finite = is_nan(field.default_real) ? NonFinite::Any : NonFinite::Infinite;
    }
    write_default(prototype, field, layout_.defaults, diagnostics_);
  }
  prototype.press = prototype.coding == Coding::Integer && use("press") != nullptr;
  prototype.smooth = is_smooth(prototype);
  finish(std::move(prototype));
}

void Flattener::add_quaternion(const Struct& structure, Variable variable) {
  variable.scalar = Scalar::F32;
  variable.size = 4 * sizeof(float);
  for (const Struct::Member& member : structure.members) {
    if (member.name == "w" || member.name == "W") variable.real_part = static_cast<std::uint8_t>(member.offset / 4 % 4);
  }
  set_quaternion_coding(variable, use("bits"), diagnostics_);
  store(layout_.defaults.data() + variable.offset + variable.real_part * sizeof(float), 1.0F);
  variable.smooth = is_smooth(variable);
  finish(std::move(variable));
}

// Chooses a number's wire form from the attributes in force. A float may inherit both `angle` and `range` or `step`.
// Whichever was declared further in wins, and it is an error to declare both at the same depth.
void Flattener::set_number_coding(Variable& variable) {
  const Inherited range = find("range");
  const Inherited step = find("step");
  if (!is_real(variable.scalar)) {
    // An inherited range that came with a step was meant for the struct's floats, so an integer ignores it.
    const bool for_floats = range.depth < depth_ && step.depth == range.depth;
    const bool ranged = variable.scalar != Scalar::Bool && variable.enumeration == nullptr && !for_floats;
    return set_integer_coding(variable, ranged ? use("range") : nullptr, diagnostics_);
  }
  use("range");
  use("step");
  use("angle");
  const Inherited angle = find("angle");
  const std::size_t linear = std::max(range.depth, step.depth);
  if (angle.attribute == nullptr || angle.depth < linear) {
    return set_real_coding(variable, range.attribute, step.attribute, diagnostics_);
  }
  if (angle.depth == linear) {
    diagnostics_.add(angle.attribute->location,
                     "an angle covers the whole circle; remove `range` and `step`, and set its precision with `bits`");
  }
  set_angle_coding(variable, *angle.attribute, use("bits"), diagnostics_);
}

// Decides whether clients interpolate a variable. Positions, angles and quaternions are interpolated by default. A
// `smooth` attribute overrides that for the variables that its value suits, and leaves the others alone.
bool Flattener::is_smooth(const Variable& variable) {
  enum Choice : std::size_t { Linear, Step, Angle, Quaternion };
  if (!variable.smooth) return false;
  const bool turns = variable.coding == Coding::Angle || variable.coding == Coding::Quaternion;
  const bool by_nature = is_real(variable.scalar) && (turns || find("position").attribute != nullptr);
  const Attribute* smooth = find("smooth").attribute;
  if (smooth == nullptr) return by_nature;
  const std::size_t choice =
      has_value(*smooth) ? read_choice(*smooth, {"linear", "step", "angle", "quaternion"}, diagnostics_).value_or(Step)
                         : Linear;
  const bool fits = choice == Step || (choice == Linear && is_real(variable.scalar)) ||
                    (choice == Angle && variable.coding == Coding::Angle) ||
                    (choice == Quaternion && variable.coding == Coding::Quaternion);
  if (!fits) return by_nature;
  use("smooth");
  return choice != Step;
}

void Flattener::finish(Variable variable) {
  for (const std::string_view name : {"position", "parent", "attached"}) {
    const Inherited innermost = find(name);
    if (innermost.attribute == nullptr) continue;
    const std::vector<Inherited>& all = inherited_[name];
    marks_.push_back({innermost.attribute, innermost.occurrence, all.front().depth, all.size(),
                      static_cast<std::uint32_t>(layout_.variables.size())});
  }
  layout_.variables.push_back(std::move(variable));
}

void Flattener::enter(const Declaration& declaration) {
  ++depth_;
  for (const Attribute& attribute : declaration.attributes) {
    inherited_[attribute.name].push_back({&attribute, depth_, ++occurrences_});
  }
}

void Flattener::leave(const Declaration& declaration, bool report) {
  --depth_;
  for (const Attribute& attribute : declaration.attributes) inherited_[attribute.name].pop_back();
  if (report && !declaration.attributes.empty()) report_unused(declaration);
}

Flattener::Inherited Flattener::find(std::string_view name) const {
  const auto found = inherited_.find(name);
  return found == inherited_.end() || found->second.empty() ? Inherited{} : found->second.back();
}

const Attribute* Flattener::use(std::string_view name) {
  const auto found = inherited_.find(name);
  if (found == inherited_.end() || found->second.empty()) return nullptr;
  for (auto each = found->second.rbegin(); each != found->second.rend() && !each->used; ++each) {
    each->used = true;
    used_.insert(each->attribute);
  }
  return found->second.back().attribute;
}

void Flattener::report_unused(const Declaration& declaration) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kNeeds{{
      {"range", "an integer or a float; remove it"},
      {"step", "a float; remove it, since an integer needs only `range`"},
      {"angle", "a float or a double; change the type, or remove it"},
      {"quaternion", "a struct of four floats; change the type, or remove it"},
      {"bits", "an angle or a quaternion; use `range` to make another number smaller"},
      {"smooth", R"(a float outside any vector ("angle" and "quaternion" need that attribute too); remove it)"},
      {"press", "a bool or an integer; change the type, or remove it"},
  }};
  if (layout_.variables.size() > kMostVariables) return;
  for (const auto& [name, need] : kNeeds) {
    // An unused `smooth` inside a struct is no error, since the struct may serve both an object and a message.
    if (name == "smooth" && depth_ > 0) continue;
    const Attribute* attribute = declaration.find(name);
    if (attribute != nullptr && !used_.contains(attribute))
      diagnostics_.add(attribute->location, "`{}` needs {}", name, need);
  }
}

}  // namespace replicate::impl
