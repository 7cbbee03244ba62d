#include "auth/claims.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "base/utf8.h"

namespace replicate::impl {
namespace {

namespace json = boost::json;

constexpr std::size_t kDeepest = 16;
constexpr std::size_t kLongestUser = 256;
// This catches a time that was given in milliseconds, which would make a token last for ever. Any such time since 1973
// is larger.
constexpr double kLatestTime = 1e11;

Error bad(std::string message) { return {REP_BAD_TOKEN, std::move(message)}; }

std::size_t members_kept(const json::value& value) {  // NOLINT(misc-no-recursion): no deeper than kDeepest.
  std::size_t count = 0;
  if (const json::object* object = value.if_object()) {
    for (const auto& member : *object) count += 1 + members_kept(member.value());
  } else if (const json::array* array = value.if_array()) {
    for (const json::value& element : *array) count += members_kept(element);
  }
  return count;
}

// Counts the members in the text, repeated names included. In valid JSON, each colon outside a string follows a
// member's name.
std::size_t members_written(std::string_view text) {
  std::size_t count = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else if (text[i] == ':' && !quoted) {
      ++count;
    }
  }
  return count;
}

// Parses a JSON object, and refuses one that repeats a name. The game reads the claims with a parser of its own, which
// might keep another of the values than ours does. A repeat shows as fewer members parsed than were written.
Error read_object(std::string_view text, std::string_view part, json::object& object) {
  json::parse_options options;
  options.max_depth = kDeepest;
  boost::system::error_code failure;
  json::value value = json::parse(text, failure, {}, options);
  if (failure == json::error::too_deep) return bad(fmt::format("{} nests more than {} deep", part, kDeepest));
  if (failure || !value.is_object()) return bad(fmt::format("{} is not a JSON object", part));
  if (members_kept(value) != members_written(text)) return bad(fmt::format("{} has the same name twice", part));
  object = std::move(value.get_object());
  return {};
}

Error read_time(const json::object& object, std::string_view name, std::int64_t& time) {
  const json::value* value = object.if_contains(name);
  if (value == nullptr) return {};
  if (!value->is_number()) return bad(fmt::format("the token's \"{}\" is not a number", name));
  const auto seconds = value->to_number<double>();
  if (!(seconds < kLatestTime)) {
    return bad(fmt::format("the token's \"{}\" is thousands of years away; it takes seconds, not milliseconds", name));
  }
  time = static_cast<std::int64_t>(std::ceil(std::max(seconds, 0.0)));
  return {};
}

Error read_user(const json::object& object, std::string& user) {
  const json::value* value = object.if_contains("sub");
  if (value == nullptr) return bad(R"(the token names no user: it has no "sub")");
  if (!value->is_string()) return bad(R"(the token's "sub" is not a string)");
  user = value->get_string().subview();
  if (!user.empty() && printable(user, kLongestUser) == user) return {};
  return bad(fmt::format(R"(the token's "sub" must be 1 to {} bytes, without control characters)", kLongestUser));
}

Error read_audiences(const json::value& value, std::vector<std::string>& audiences) {
  const json::array listed = value.is_array() ? value.get_array() : json::array(1, value);
  for (const json::value& audience : listed) {
    if (!audience.is_string()) return bad(R"(the token's "aud" is not a string or a list of strings)");
    audiences.emplace_back(audience.get_string().subview());
  }
  return {};
}

}  // namespace

Error check_token_header(std::string_view text) {
  json::object header;
  if (Error error = read_object(text, "the token's header", header)) return error;
  const json::value* algorithm = header.if_contains("alg");
  // RFC 9864 gives the same signature a second name, which says the curve as well.
  if (algorithm == nullptr || (*algorithm != "EdDSA" && *algorithm != "Ed25519")) {
    return bad(R"(the token's "alg" is not "EdDSA" or "Ed25519"; it must be signed with an Ed25519 key)");
  }
  if (header.contains("crit")) return bad(R"(the token's header has "crit", and no extensions are supported)");
  return {};
}

Error read_claims(std::string_view text, Claims& claims) {
  json::object object;
  if (Error error = read_object(text, "the token's payload", object)) return error;
  if (!object.contains("exp")) return bad(R"(the token never expires: it has no "exp")");
  if (Error error = read_time(object, "exp", claims.expires)) return error;
  if (Error error = read_time(object, "nbf", claims.not_before)) return error;
  if (Error error = read_user(object, claims.user)) return error;
  if (const json::value* id = object.if_contains("jti")) {
    if (!id->is_string()) return bad(R"(the token's "jti" is not a string)");
    claims.id.emplace(id->get_string().subview());
  }
  const json::value* audience = object.if_contains("aud");
  return audience != nullptr ? read_audiences(*audience, claims.audiences.emplace()) : Error{};
}

Error write_claims(const rep_token_claims& claims, std::string_view id, std::string& text) {
  const std::string_view user(claims.user.data, claims.user.size);
  const std::string_view audience(claims.audience.data, claims.audience.size);
  if (!is_utf8(user) || !is_utf8(audience)) return bad("a token's user and audience must be UTF-8");
  if (claims.expires <= 0) return bad("a token needs a time at which it expires");
  json::object object;
  if (claims.extra.size != 0) {
    if (Error error = read_object({claims.extra.data, claims.extra.size}, "the text of extra claims", object))
      return error;
  }
  const bool clash = !object.emplace("sub", user).second || !object.emplace("exp", claims.expires).second ||
                     (!audience.empty() && !object.emplace("aud", audience).second);
  if (clash) return bad(R"(the extra claims repeat "sub", "exp" or "aud")");
  object.emplace("jti", id);
  text = json::serialize(object);
  Claims checked;
  return read_claims(text, checked);
}

}  // namespace replicate::impl
