#include "codec/convert/converter.h"

#include <fmt/core.h>
#include <boost/container/small_vector.hpp>

#include "codec/convert/table_converter.h"
#include "codec/packed/whole_values.h"
#include "codec/value/input_rules.h"

namespace replicate::impl {
namespace {

using ScratchStruct = boost::container::small_vector<std::uint8_t, 256>;

}  // namespace

// A vector that is shared is copied whole when the game next writes to it, so those are left out.
void LastConverted::keep(const Layout& layout, const void* value) {
  ScratchStruct copy(offset_by(value, 0), offset_by(value, layout.size));
  for (const std::uint32_t index : layout.owning) {
    const Variable& variable = layout.variables[index];
    if (variable.coding != Coding::Collection || variable.access == FieldAccess::Host)
      std::memset(&copy[variable.offset], 0, variable.size);
  }
  value_.assign(layout, copy.data());
}

Conversion::Conversion(const Type& source, const Type& target, const TablePlan& plan)
    : source_(&source),
      target_(&target),
      plan_(&plan),
      in_part_(
          std::ranges::any_of(target.layout.variables, [](const Variable& each) { return each.entry != nullptr; })) {}

void Conversion::convert_object(const void* from, const ChangeRecord& record, Stamp now, LastConverted* last,
                                void* to) const {
  TableConverter(from, record, now).convert(*plan_, last != nullptr ? last->get() : nullptr, from, to);
  if (last != nullptr) last->keep(source_->layout, from);
}

void Conversion::convert_whole(const void* from, void* to) const {
  TableConverter().convert(*plan_, nullptr, from, to);
}

std::size_t Conversion::convert_message(const void* from, void* to, Arena& arena) const {
  TableConverter converter(arena, most_message_memory(target_->kind));
  converter.convert(*plan_, nullptr, from, to);
  return converter.memory();
}

void Conversion::convert_input(const Word* words, void* to) const {
  ScratchStruct from(source_->layout.size);
  decode_input(source_->layout, words, from.data());
  std::ranges::copy(target_->layout.defaults, offset_by(to, 0));
  convert_whole(from.data(), to);
}

std::vector<Word> Conversion::convert_words(const Word* words) const {
  ScratchStruct value(target_->layout.size);
  convert_input(words, value.data());
  std::vector<Word> converted(target_->layout.words);
  for (const Variable& variable : target_->layout.variables) quantise(variable, value.data(), converted.data());
  return converted;
}

// A table may have grown by any amount, so a message that was within the limit in one schema need not be in the other.
Error ConvertedMessage::convert(const Conversion& conversion, const void* from) {
  const Type& type = conversion.target();
  value_ = OwnedStruct(type.layout);
  const std::size_t memory = conversion.convert_message(from, value_.get(), arena_);
  size_ = type.layout.size + memory;
  const std::size_t most = most_message_memory(type.kind);
  if (memory <= most) return {};
  return {REP_OVER_LIMIT, fmt::format("a {} passes the limit of {} bytes in memory", type.name, most)};
}

Converter::Converter(const SchemaMatch& match, Direction direction)
    : target_(direction == Direction::Outward ? match.older : match.newer), plans_(make_plans(match, direction)) {
  for (const auto& [older, newer, table] : match.types) {
    const Type& source = direction == Direction::Outward ? *newer : *older;
    auto& of_kind = conversions_[static_cast<std::size_t>(source.kind)];
    of_kind.resize(std::max<std::size_t>(of_kind.size(), source.index + 1));
    of_kind[source.index].emplace(source, direction == Direction::Outward ? *older : *newer, plans_.at(table));
  }
}

}  // namespace replicate::impl
