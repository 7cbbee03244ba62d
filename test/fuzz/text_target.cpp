// The `text` fuzz target, for the parsers that keep no state. An input's first byte picks the parser.
#include "fuzz/text_target.h"

#include <array>
#include <string>

#include <replicate/value.h>

#include "codec/message/message.h"
#include "fuzz/arena.h"
#include "fuzz/target.h"
#include "link/enet/address.h"

namespace fuzz {
namespace {

namespace impl = replicate::impl;

rep_type pick_type(char choice) {
  const rep_schema* schema = arena_schema().handle();
  return rep_schema_type_at(schema, static_cast<std::uint8_t>(choice) % rep_schema_type_count(schema));
}

// The input is a byte that picks the type, and then JSON.
void read_json(std::string_view text) {
  if (text.empty()) return;
  rep::Value value(arena_schema(), pick_type(text[0]));
  const rep::Error error = value.parse(text.substr(1));
  check_printable(error.message(), "a complaint about JSON");
  arena_validator().check(value.type(), value.data());
  if (error) return;
  const std::string json = rep::to_json(arena_schema(), value.type(), value.data());
  check_printable(json, "JSON");
  require(!value.parse(json), "JSON that we wrote does not parse", json);
}

std::vector<std::string> json_seeds() {
  std::vector<std::string> seeds;
  for (std::size_t i = 0; i < arena_schema().types().size(); ++i) {
    seeds.push_back(static_cast<char>(i) + sample_json(pick_type(static_cast<char>(i))));
  }
  return seeds;
}

// The input is a byte that picks the type, and then a FlatBuffer. The host and client targets reach this reader too,
// but a hundred times more slowly.
void read_table(std::string_view text) {
  if (text.empty()) return;
  const impl::Type& type = *arena_schema().handle()->model->find(pick_type(text[0]));
  impl::TableValue value;
  const impl::Error error = value.read(type, as_buffer(text.substr(1)));
  check_printable(error.message, "a complaint about a table");
  if (!error) arena_validator().check(type.key, value.get());
}

std::vector<std::string> table_seeds() {
  std::vector<std::string> seeds;
  impl::TableWriter writer;
  std::vector<const impl::Variable*> corrected;
  for (std::size_t i = 0; i < arena_schema().types().size(); ++i) {
    const impl::Type& type = *arena_schema().handle()->model->find(pick_type(static_cast<char>(i)));
    if (type.kind == impl::Kind::Object) continue;
    seeds.push_back(static_cast<char>(i) +
                    std::string(as_text(writer.write_message(type, sample(type.key), corrected))));
  }
  return seeds;
}

void read_address(std::string_view text) {
  ENetAddress address{};
  std::string name;
  if (const impl::Error error = impl::parse_address(text, address, name))
    return check_printable(error.message, "a complaint");
  ENetAddress again{};
  require(!impl::parse_address(impl::to_string(address), again, name) && again.host == address.host &&
              again.port == address.port,
          "an address changes when it is written and read", text);
}

std::vector<std::string> address_seeds() { return {"127.0.0.1:7777", "::1"}; }

// Past findings name these by position, so new ones go last.
std::array<Parser, 8> parsers() {
  return {{{read_json, json_seeds},
           {read_table, table_seeds},
           {read_address, address_seeds},
           token_parser(),
           signed_token_parser(),
           key_parser(),
           packed_body_parser(),
           patch_parser()}};
}

void run_text(Bytes input) {
  if (!input.empty() && input[0] < parsers().size()) parsers()[input[0]].read(as_text(input.subspan(1)));
}

std::vector<Buffer> text_seeds() {
  std::vector<Buffer> all;
  for (std::size_t i = 0; i < parsers().size(); ++i) {
    for (const std::string& seed : parsers()[i].seeds()) all.push_back(as_buffer(static_cast<char>(i) + seed));
  }
  return all;
}

}  // namespace

Target text_target() { return {"text", run_text, text_seeds}; }

}  // namespace fuzz
