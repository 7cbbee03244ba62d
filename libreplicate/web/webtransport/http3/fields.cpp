#include "webtransport/http3/fields.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>
#include <memory>
#include <new>

#include <nghttp3/nghttp3.h>

namespace replicate::web_impl::http3 {
namespace {

constexpr std::size_t kFieldOverhead = 32;

// nghttp3's calls that take no input from the peer fail only for lack of memory.
void require_memory(int result) {
  if (result != 0) throw std::bad_alloc();
}

std::string take_text(nghttp3_rcbuf* buffer) {
  const nghttp3_vec bytes = nghttp3_rcbuf_get_buf(buffer);
  std::string text(bytes.base, bytes.base + bytes.len);
  nghttp3_rcbuf_decref(buffer);
  return text;
}

// nghttp3 0.8 takes pointers that are not const, though it only reads through them.
std::uint8_t* field_bytes(const std::string& text) {
  return reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

bool is_valid_field(const Field& field) {
  // nghttp3 1.8 lets capital letters pass, and 0.8 does not.
  if (std::ranges::any_of(field.name, [](char letter) { return letter >= 'A' && letter <= 'Z'; })) return false;
  if (nghttp3_check_header_name(field_bytes(field.name), field.name.size()) == 0) return false;
  if (nghttp3_check_header_value(field_bytes(field.value), field.value.size()) == 0) return false;
  if (field.name == "te") return field.value == "trailers";
  return !is_one_of(field.name, {"connection", "keep-alive", "proxy-connection", "transfer-encoding", "upgrade"});
}

// Pseudo-header fields must be known ones, come first, and come once.
bool are_valid_fields(const Fields& fields, std::initializer_list<std::string_view> pseudo_names) {
  bool past_pseudo = false;
  for (const Field& field : fields) {
    if (!is_valid_field(field)) return false;
    if (!field.name.starts_with(':')) {
      past_pseudo = true;
    } else if (past_pseudo || field.value.empty() || !is_one_of(field.name, pseudo_names) ||
               std::ranges::count(fields, field.name, &Field::name) != 1) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::optional<std::string_view> find_field(const Fields& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  if (found == fields.end()) return std::nullopt;
  return found->value;
}

Buffer encode_fields(const Fields& fields) {
  std::vector<nghttp3_nv> pairs;
  for (const auto& [name, value] : fields) {
    pairs.push_back({field_bytes(name), field_bytes(value), name.size(), value.size(), NGHTTP3_NV_FLAG_NONE});
  }
  nghttp3_qpack_encoder* encoder = nullptr;
  require_memory(nghttp3_qpack_encoder_new(&encoder, 0, nghttp3_mem_default()));
  // The section's prefix, its field lines, and the instructions for the dynamic table, of which there are none.
  std::array<nghttp3_buf, 3> parts{};
  auto& [prefix, lines, instructions] = parts;
  const int result =
      nghttp3_qpack_encoder_encode(encoder, &prefix, &lines, &instructions, 0, pairs.data(), pairs.size());
  Buffer section;
  for (nghttp3_buf& part : parts) {
    section.insert(section.end(), part.pos, part.last);
    nghttp3_buf_free(&part, nghttp3_mem_default());
  }
  nghttp3_qpack_encoder_del(encoder);
  require_memory(result);
  return section;
}

Violation decode_fields(Bytes section, Fields& fields) {
  constexpr Violation kUndecodable{ErrorCode::QpackDecompression, "the header fields could not be decompressed"};
  if (section.empty()) return kUndecodable;
  nghttp3_qpack_decoder* decoder = nullptr;
  require_memory(nghttp3_qpack_decoder_new(&decoder, 0, 0, nghttp3_mem_default()));
  const std::unique_ptr<nghttp3_qpack_decoder, void (*)(nghttp3_qpack_decoder*)> owned_decoder(
      decoder, nghttp3_qpack_decoder_del);
  nghttp3_qpack_stream_context* context = nullptr;
  require_memory(nghttp3_qpack_stream_context_new(&context, 0, nghttp3_mem_default()));
  const std::unique_ptr<nghttp3_qpack_stream_context, void (*)(nghttp3_qpack_stream_context*)> owned_context(
      context, nghttp3_qpack_stream_context_del);

  for (std::size_t size = 0; size <= kMaxFieldSection;) {
    nghttp3_qpack_nv pair{};
    std::uint8_t flags = 0;
    const nghttp3_ssize used =
        nghttp3_qpack_decoder_read_request(decoder, context, &pair, &flags, section.data(), section.size(), 1);
    if (used < 0) return kUndecodable;
    if ((flags & NGHTTP3_QPACK_DECODE_FLAG_FINAL) != 0) return {};
    if ((flags & NGHTTP3_QPACK_DECODE_FLAG_EMIT) == 0) return kUndecodable;
    section = section.subspan(static_cast<std::size_t>(used));
    fields.push_back({take_text(pair.name), take_text(pair.value)});
    size += fields.back().name.size() + fields.back().value.size() + kFieldOverhead;
  }
  return {ErrorCode::ExcessiveLoad, "the header fields were too large"};
}

bool is_valid_request(const Fields& fields) {
  if (!are_valid_fields(fields, {":method", ":scheme", ":authority", ":path", ":protocol"})) return false;
  // Two origins could be read in two ways.
  if (std::ranges::count(fields, "origin", &Field::name) > 1) return false;
  const auto has = [&](std::string_view name) { return find_field(fields, name).has_value(); };
  if (find_field(fields, ":method") != "CONNECT") {
    return has(":method") && has(":scheme") && has(":path") && !has(":protocol");
  }
  return has(":authority") && has(":scheme") == has(":protocol") && has(":path") == has(":protocol");
}

std::optional<int> response_status(const Fields& fields) {
  const std::string_view text = find_field(fields, ":status").value_or("");
  if (text.size() != 3 || !are_valid_fields(fields, {":status"})) return std::nullopt;
  int status = 0;
  std::from_chars(text.data(), text.data() + text.size(), status);
  // HTTP/3 has no "101 Switching Protocols".
  if (status < 100 || status == 101) return std::nullopt;
  return status;
}

}  // namespace replicate::web_impl::http3
