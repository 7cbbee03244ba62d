// The parts of the `text` target that read nested values as bits: a message's packed body, which is then converted to
// or from an older schema, and a patch. The host and client targets reach these readers too, but far more slowly.
#include <fuzz.net.h>
#include <replicate/value.h>

#include "codec/convert/converter.h"
#include "codec/message/table.h"
#include "codec/packed/patches.h"
#include "codec/packed/whole_values.h"
#include "fuzz/arena.h"
#include "fuzz/target.h"
#include "fuzz/text_target.h"
#include "schema/accepted.h"

namespace fuzz {
namespace {

namespace impl = replicate::impl;

// The shared schema, and an older one that lacks a flag, a union's member and some fields.
struct SchemaPair {
  static rep::Schema load_older() {
    std::string text(as_text(read_file(FUZZ_SOURCE_DIR "/fuzz.fbs")));
    for (const std::string_view added :
         {", Sleepy = 9", ", Echo", "variants: [Spell] (max_length: 3);", "spell: Spell;", "charms: [Charm];\n}"}) {
      text.erase(text.find(added), std::min(added.size(), added.find('\n')));
    }
    rep::Schema older;
    const rep::Error error = older.parse(text);
    require(!error, "the older schema does not load", error.message());
    return older;
  }

  static rep::Schema accepting(rep::Schema schema, const rep::Schema& older) {
    const rep::Error error = schema.accept(older);
    require(!error, "the older schema is not accepted", error.message());
    return schema;
  }

  rep::Schema older = load_older();
  rep::Schema newer = accepting(arena_schema(), older);
  Validator older_validator{older};
  impl::Converter outward{newer.handle()->accepted.front()->match, impl::Direction::Outward};
  impl::Converter inward{newer.handle()->accepted.front()->match, impl::Direction::Inward};
};

const SchemaPair& schema_pair() {
  static const SchemaPair pair;
  return pair;
}

constexpr std::array kPackedTypes{rep::Traits<net::News>::type, rep::Traits<net::Order>::type,
                                  rep::Traits<net::Shoot>::type};

// An event is in the host's schema, and the other messages are in the older one.
const impl::Type& sent_type(rep_type type) {
  const bool event = type == rep::Traits<net::News>::type;
  return *(event ? schema_pair().newer : schema_pair().older).handle()->model->find(type);
}

// The input is a byte that picks the type, and then a body.
void read_packed_body(std::string_view text) {
  if (text.empty()) return;
  const impl::Type& type = sent_type(kPackedTypes[static_cast<std::uint8_t>(text[0]) % kPackedTypes.size()]);
  const Buffer bytes = as_buffer(text.substr(1));
  impl::BitReader in(bytes);
  impl::TableValue value;
  if (const impl::Error error = value.unpack(type, in, 1U << 20U)) return check_printable(error.message, "a complaint");
  const SchemaPair& pair = schema_pair();
  const bool event = type.kind == impl::Kind::Event;
  (event ? arena_validator() : pair.older_validator).check(type.key, value.get());
  impl::ConvertedMessage converted;
  if (converted.convert(*(event ? pair.outward : pair.inward).find(type), value.get())) return;
  (event ? pair.older_validator : arena_validator()).check(type.key, converted.get());
}

std::vector<std::string> packed_body_seeds() {
  std::vector<std::string> seeds;
  for (const rep_type type : kPackedTypes) {
    const void* value = sample(type);
    rep::Value parsed(schema_pair().older, type);
    if (type == rep::Traits<net::Order>::type) {
      require(!parsed.parse(R"({"spells":[{"name":"a","runes":[{"marks":[1]}],"charm":{"Words":{}}},{"name":"b"}]})"),
              "a seed does not parse");
    }
    if (type != rep::Traits<net::News>::type) value = parsed.data();
    impl::BitWriter out;
    std::vector<const impl::Variable*> clamped;
    impl::ValuePacker(out, clamped).pack(sent_type(type).layout, value);
    seeds.push_back(static_cast<char>(seeds.size()) + std::string(as_text(out.finish())));
  }
  return seeds;
}

const impl::Type& wizard_type() { return *arena_schema().handle()->model->find(rep::Traits<net::Wizard>::type); }

// The variables of a Wizard that take patches, and that are there whatever its selectors say.
std::vector<std::uint32_t> patched_variables() {
  std::vector<std::uint32_t> indices = wizard_type().layout.owning;
  std::erase_if(indices, [](std::uint32_t index) { return wizard_type().layout.variables[index].selector >= 0; });
  return indices;
}

// The input is a byte that picks a variable of the sample Wizard, and then patches for it. Skipping a patch must take
// the same bits as applying it.
void read_patches(std::string_view text) {
  if (text.empty()) return;
  const impl::Layout& layout = wizard_type().layout;
  const std::vector<std::uint32_t> indices = patched_variables();
  const impl::Variable& variable = layout.variables[indices[static_cast<std::uint8_t>(text[0]) % indices.size()]];
  const Buffer bytes = as_buffer(text.substr(1));
  impl::BitReader in(bytes);
  impl::BitReader skipping(bytes);
  impl::OwnedStruct wizard(layout, sample(wizard_type().key));
  for (int count = 0; count < 4; ++count) {
    impl::read_patch(skipping, variable, nullptr);
    impl::read_patch(in, variable, wizard.get());
    if (!in.ok()) return;
    require(skipping.ok() && skipping.remaining() == in.remaining(), "a patch is skipped wrongly", variable.path);
    arena_validator().check(wizard_type().key, wizard.get());
  }
}

// Each seed changes a variable, and then gives the whole of it.
std::vector<std::string> patch_seeds() {
  const impl::Layout& layout = wizard_type().layout;
  impl::ClampedFields clamped;
  std::vector<std::unique_ptr<impl::VariableRecord>> records;
  for (const std::uint32_t index : layout.owning) {
    impl::VariableRecord& record = *records.emplace_back(impl::VariableRecord::make(layout, layout.variables[index]));
    record.update(sample(wizard_type().key), {1, &clamped});
    record.start(1);
    record.update(changed_wizard(), {2, &clamped});
  }
  std::vector<std::string> seeds;
  for (const std::uint32_t index : patched_variables()) {
    impl::BitWriter out;
    for (const impl::Stamp since : {1, 0}) {
      impl::write_patch(out, {&layout, changed_wizard(), nullptr, records.data()}, index, since,
                        impl::FieldAccess::Owner);
    }
    seeds.push_back(static_cast<char>(seeds.size()) + std::string(as_text(out.finish())));
  }
  return seeds;
}

}  // namespace

Parser packed_body_parser() { return {read_packed_body, packed_body_seeds}; }
Parser patch_parser() { return {read_patches, patch_seeds}; }

}  // namespace fuzz
