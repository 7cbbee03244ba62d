// The `schema` fuzz target. It loads schemas, as text and in binary.
#include <string>

#include <replicate/value.h>

#include "fuzz/target.h"
#include "fuzz/validity.h"
#include "schema/text/load_text.h"

namespace fuzz {
namespace {

// The schema is said to lie in a folder that does not exist, so that no relative include finds a file.
constexpr const char* kName = FUZZ_SOURCE_DIR "/absent/schema.fbs";

// Whether the text might include an absolute path, in any encoding and through any escape.
bool may_read_a_file(std::string_view text) {
  std::string plain(text);
  std::erase_if(plain, [](char letter) { return letter == 0 || letter == '\\'; });
  return plain.find("\"/") != std::string::npos || plain.find("'/") != std::string::npos;
}

void run_schema(Bytes input) {
  const std::string_view text = as_text(input);
  const bool binary = text.size() >= 8 && text.substr(4, 4) == "BFBS";
  if (!binary && may_read_a_file(text)) return;
  rep::Schema schema;
  if (const rep::Error error = binary ? schema.load_binary(input) : schema.parse(text, kName)) {
    return require(error.code() == rep::Code::BadSchema && !error.message().empty(), "a refusal has no reason");
  }
  const Validator validator(schema);
  for (const rep::TypeInfo& type : schema.types()) {
    rep::Value value(schema, type.type);
    validator.check(type.type, value.data());
    rep_round(schema.handle(), type.type, value.data());
    validator.check(type.type, value.data());
    // Only text is held to the rules for names.
    if (binary) continue;
    const rep::Error error = value.parse(rep::to_json(schema, type.type, value.data()));
    require(!error, "the defaults do not parse", error.message());
  }
}

std::vector<Buffer> schema_seeds() {
  constexpr std::string_view kStart = R"(include "replicate.fbs"; )";
  std::vector<Buffer> all{read_file(FUZZ_SOURCE_DIR "/fuzz.fbs")};
  for (const std::string_view text :
       {R"(table A (object, priority: "0.5", radius: 9, max_rate: 5, atomic, audience: "team") { a: int = 3; })",
        R"(struct V { x: float; y: float; } table A (object) { at: V (position, range: "-1..1", step: "0.1"); })",
        R"(table A (event) { d: double = 1e3 (range: "0..4e3", step: "0.5"); a: float (angle: "degrees", bits: 9); })",
        R"(enum E : ubyte (bit_flags) { X, Y = 7 } table A (effect) { e: E = X; u: ulong = 9 (range: "1..99"); })",
        R"(namespace n.m; enum E : long { X = -1, Y } table A (command, refusal: "E") { e: [E] (max_length: 2); })",
        R"(struct Q (quaternion, bits: 4) { x: float; y: float; z: float; w: float; } struct S { q: [Q:2]; }
           table A (request) { s: S; })",
        R"(table I (input) { j: bool (press); } table A (object, controlled_by: "I") { x: float (predicted); })",
        R"(table A (object) { s: [string] (max_length: 2, max_item_length: 3); r: ulong (ref: "A", parent); })",
        R"(attribute "own"; /* a */ table A (hello) { a: int (id: 1, own); b: byte (id: 0, deprecated); } // b)",
        R"(table T { a: int = null; } union U { T } table A (object) { u: U; t: T (required); } root_type A;)",
        R"(struct V { x: int; y: int; } union U { B, V, S: string } table B { u: U; b: B; at: V (position); }
           table A (object) { b: B (required); us: [U]; s: string = "x"; f: float = -inf; })",
        R"(table E { k: string (key); es: [E] (max_length: 2); o: byte = null (audience: "team"); }
           table A (object) { es: [E]; ss: [string]; } table C (command) { a: A; ss: [string]; })",
        R"(table A (event) { a: short (key); } rpc_service S { Call(A): A; } file_identifier "ABCD";)"}) {
    const std::string whole = std::string(kStart).append(text);
    all.push_back(as_buffer(whole));
    all.push_back(replicate::impl::load_schema_text(whole, kName, {}).binary);
  }
  Buffer utf16{0xff, 0xfe};
  for (const std::uint8_t letter : all[1]) utf16.insert(utf16.end(), {letter, 0});
  all.push_back(utf16);
  return all;
}

}  // namespace

Target schema_target() { return {"schema", run_schema, schema_seeds}; }

}  // namespace fuzz
