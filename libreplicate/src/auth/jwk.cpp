#include "auth/jwk.h"

#include <boost/json/stream_parser.hpp>
#include <boost/json/value.hpp>

#include "auth/text.h"

namespace replicate::impl {
namespace {

namespace json = boost::json;

std::string member(const json::value& key, std::string_view name) {
  const json::value* value = key.is_object() ? key.get_object().if_contains(name) : nullptr;
  return value != nullptr && value->is_string() ? std::string(value->get_string().subview()) : std::string();
}

bool is_ed25519(const json::value& key) { return member(key, "kty") == "OKP" && member(key, "crv") == "Ed25519"; }

Error add(const json::value& key, std::vector<FoundKey>& keys) {
  const bool secret = key.get_object().contains("d");
  const std::string name = secret ? "d" : "x";
  const std::optional<std::string> bytes = from_any_base64(member(key, name));
  if (!bytes || bytes->size() != 32) {
    return {REP_INVALID, "is a JSON Web Key whose \"" + name + "\" is not 32 bytes in base64url"};
  }
  keys.push_back({secret ? FoundKey::Kind::Secret : FoundKey::Kind::Public, *bytes});
  return {};
}

}  // namespace

Error take_jwk(std::string_view& text, std::vector<FoundKey>& keys) {
  json::parse_options options;
  options.allow_comments = true;
  options.allow_trailing_commas = true;
  json::stream_parser parser({}, options);
  boost::system::error_code failure;
  // After a broken comment, the parser's count of bytes means nothing. So it is kept within the text.
  text.remove_prefix(std::min(parser.write_some(text.data(), text.size(), failure), text.size()));
  if (!failure && !parser.done()) parser.finish(failure);
  if (failure) return {REP_INVALID, "begins like a JSON Web Key, but is not valid JSON: " + failure.message()};

  const json::value whole = parser.release();
  const json::value* set = whole.is_object() ? whole.get_object().if_contains("keys") : &whole;
  const json::array listed = set != nullptr && set->is_array() ? set->get_array() : json::array(1, whole);
  const std::size_t before = keys.size();
  for (const json::value& key : listed) {
    if (!is_ed25519(key)) continue;
    if (Error error = add(key, keys)) return error;
  }
  if (keys.size() > before) return {};
  return {REP_INVALID, R"(is JSON, but has no Ed25519 key: one with "kty":"OKP" and "crv":"Ed25519")"};
}

}  // namespace replicate::impl
