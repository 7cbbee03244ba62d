#include "schema/rules/attributes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/parse_real.h"
#include "schema/characters.h"
#include "schema/names.h"

namespace replicate::impl {
namespace {

template <class... E>
constexpr unsigned set_of(E... members) {
  return ((1U << static_cast<unsigned>(members)) | ...);
}

struct Rule {
  std::string_view name;
  unsigned sites = 0;           // A bit for each Site at which the attribute may stand.
  unsigned kinds = 0;           // A bit for each Kind of table that it suits.
  bool flag = false;            // If set, the attribute takes no value.
  std::string_view belongs_on;  // The same rule in words, for the error.
};

constexpr unsigned kTable = set_of(Site::Table);
constexpr unsigned kField = set_of(Site::Field);
constexpr unsigned kValue = set_of(Site::Field, Site::Struct, Site::Member);
constexpr unsigned kAny = ~0U;
constexpr unsigned kObject = set_of(Kind::Object);
constexpr unsigned kPlaced = set_of(Kind::Object, Kind::Effect, Kind::Event);
constexpr std::string_view kOnValue = "a field, a struct or a struct's member";

constexpr auto kRules = std::to_array<Rule>({
    {"object", kTable, kAny, true, "a table"},
    {"input", kTable, kAny, true, "a table"},
    {"hello", kTable, kAny, true, "a table"},
    {"request", kTable, kAny, true, "a table"},
    {"command", kTable, kAny, true, "a table"},
    {"effect", kTable, kAny, true, "a table"},
    {"event", kTable, kAny, true, "a table"},
    {"priority", kTable, kObject, false, "an object's table"},
    {"controlled_by", kTable, kObject, false, "an object's table"},
    {"refusal", kTable, set_of(Kind::Hello, Kind::Request, Kind::Command), false,
     "the table of a hello, request or command"},
    {"radius", kTable, kPlaced, false, "the table of an object, effect or event"},
    {"max_rate", kTable, kObject, false, "an object's table"},
    {"atomic", kTable, kObject, true, "an object's table"},
    {"history", kTable, kObject, true, "an object's table"},
    {"shared", kTable, set_of(Kind::Input), true, "an input's table"},
    {"audience", kTable | kField, kObject, false, "an object's table or one of its fields"},
    {"notify", kTable | kField, kObject, true, "an object's table or one of its fields"},
    {"position", set_of(Site::Field, Site::Member), kPlaced, true, "a field of an object, effect or event"},
    {"range", kValue, kAny, false, kOnValue},
    {"step", kValue, kAny, false, kOnValue},
    {"angle", kValue, kAny, false, kOnValue},
    {"quaternion", kValue, kAny, true, kOnValue},
    {"bits", kValue, kAny, false, kOnValue},
    {"max_length", kField, kAny, false, "a table's string or vector field"},
    {"max_item_length", kField, kAny, false, "a table's vector of strings"},
    {"ref", set_of(Site::Field, Site::Member), kAny, false, "a ulong field or member"},
    {"parent", kField, kObject, true, "a field of an object"},
    {"attached", kField, kObject, true, "an object's `parent` field"},
    {"smooth", kValue, kObject, false, "a field of an object, a struct or a struct's member"},
    {"predicted", kField, kObject, true, "a field of an object"},
    {"press", kField, set_of(Kind::Input), true, "a field of an input"},
});

const Rule* rule_for(std::string_view name) {
  for (const Rule& rule : kRules) {
    if (rule.name == name) return &rule;
  }
  return nullptr;
}

// Reports a wrong value. `remark` follows the value in the message, as in ", which is not an enum".
void report_value(const Attribute& attribute, std::string_view remark, std::string_view fix, Diagnostics& diagnostics) {
  const std::string value = has_value(attribute) ? fmt::format("is \"{}\"", attribute.value) : "is 0 or has no value";
  const std::string wrong = fmt::format("`{}` {}{}", attribute.name, value, remark);
  diagnostics.add(attribute.location, "{}", explain_text(attribute.value, wrong, fix));
}

}  // namespace

std::string_view meaning_of(std::string_view name) {
  for (const auto& [short_name, reserved] : kLaterAttributes) {
    if (name == reserved) return short_name;
    if (name == short_name) return {};
  }
  if (name == kDefaultAttribute) return "default";
  const bool known = name == "bit_flags" || rule_for(name) != nullptr;
  return known ? name : std::string_view();
}

void check_placement(const Declaration& declaration, Site site, std::optional<Kind> kind, Diagnostics& diagnostics) {
  for (const Attribute& attribute : declaration.attributes) {
    const Rule* rule = rule_for(attribute.name);
    if (rule == nullptr) continue;
    if ((rule->sites & set_of(site)) == 0 || (kind && (rule->kinds & set_of(*kind)) == 0)) {
      diagnostics.add(attribute.location, "`{}` means nothing here; remove it, or move it to {}", rule->name,
                      rule->belongs_on);
    } else if (rule->flag && has_value(attribute)) {
      diagnostics.add(attribute.location, "`{0}` takes no value; write `{0}` alone", rule->name);
    }
  }
}

std::string_view trim(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

std::optional<double> to_real(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  return common::parse_real(text);
}

std::optional<double> read_positive(const Attribute& attribute, Diagnostics& diagnostics) {
  const auto value = to_real(attribute.value);
  if (value && *value >= 1e-30 && *value <= 1e30) return value;
  report_value(attribute, "", fmt::format("give a number above 0, such as {}: \"0.5\"", attribute.name), diagnostics);
  return std::nullopt;
}

std::optional<std::uint32_t> read_count(const Attribute& attribute, std::uint32_t least, std::uint32_t most,
                                        Diagnostics& diagnostics) {
  const auto value = to_real(attribute.value);
  if (value && *value >= least && *value <= most && *value == std::floor(*value)) {
    return static_cast<std::uint32_t>(*value);
  }
  report_value(attribute, "", fmt::format("give a whole number from {} to {}", least, most), diagnostics);
  return std::nullopt;
}

std::optional<std::size_t> read_choice(const Attribute& attribute, std::initializer_list<std::string_view> choices,
                                       Diagnostics& diagnostics) {
  const auto* found = std::ranges::find(choices, trim(attribute.value));
  if (found != choices.end()) return found - choices.begin();
  std::string list;
  for (const std::string_view choice : choices) list += fmt::format("{}\"{}\"", list.empty() ? "" : ", ", choice);
  const std::vector<std::string> names(choices.begin(), choices.end());
  report_value(attribute, "", suggest(attribute.value, names, "choose one of " + list), diagnostics);
  return std::nullopt;
}

std::optional<std::string> read_name(const Attribute& attribute, std::string_view owner,
                                     std::span<const std::string> known, std::string_view what,
                                     Diagnostics& diagnostics) {
  std::string found = resolve(trim(attribute.value), namespace_of(owner), known);
  if (!found.empty()) return found;
  if (diagnostics.full()) return std::nullopt;
  report_value(attribute, fmt::format(", which is not {}", what),
               suggest(attribute.value, known, "name one, and include the file that declares it"), diagnostics);
  return std::nullopt;
}

}  // namespace replicate::impl
