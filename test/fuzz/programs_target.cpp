// The `programs` fuzz target, for the code in the programs that reads config files, lines for the log and HTTP
// requests. Each of the three gets the whole input.
#include <sstream>
#include <string>

#include "cli/config_file.h"
#include "cli/log.h"
#include "cli/process.h"
#include "cli/text.h"
#include "fuzz/target.h"
#include "fuzz/validity.h"
#include "server/http/guard.h"
#include "server/http/routes.h"

namespace fuzz {
namespace {

namespace cli = replicate::cli;
namespace http = replicate::server::http;

constexpr const char* kHttpTokenFile = FUZZ_SOURCE_DIR "/http.token";

bool is_option(std::string_view key) {
  return cli::normalised_name(key) == "http" || cli::normalised_name(key) == "maxclients";
}

// Returns what `read` does, or nothing if it refuses the text with a message.
template <class Read>
auto unless_refused(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const cli::UsageError&) {
    return std::nullopt;
  }
}

// What --print-config writes must mean the same when it is read.
void check_config_value(const std::string& value) {
  const std::string line = "key = " + cli::config_value(value);
  const auto again = unless_refused([&] { return cli::read_entry(cli::trimmed(line), is_option); });
  require(again && again->key == "key" && again->value == value, "a value changes when it is written and read", line);

  const auto words = unless_refused([&] { return cli::split_words(value); });
  require(!words || cli::split_words(cli::join_words(*words)) == *words, "words change when they are joined", value);
}

void read_config(std::string_view file) {
  for (const cli::ConfigLine& line : cli::config_lines(file)) {
    if (const auto entry = unless_refused([&] { return cli::read_entry(line.text, is_option); })) {
      check_config_value(entry->value);
    }
  }
}

// A token may be wrapped or quoted, so other letters may stand between its own.
bool holds_in_order(std::string_view text, std::string_view letters) {
  for (const char letter : text) {
    if (letters.starts_with(letter)) letters.remove_prefix(1);
  }
  return letters.empty();
}

std::string http_token() { return std::string(cli::trimmed(as_text(read_file(kHttpTokenFile)))); }

// The input has one line each for the method, the target and the headers below, as Beast would hand them over.
void read_request(std::string_view text) {
  static const http::Guard guard({.address = {}, .token_file = kHttpTokenFile, .hosts = {"game.example.com"}});
  static const std::string token = http_token();
  std::istringstream lines{std::string(text)};
  http::Request request;
  std::string line;
  std::getline(std::getline(lines, request.method), line);
  if (!http::read_target(line, request)) return;
  for (const char* name : {"host", "authorization", "x-replicate", "origin", "sec-fetch-site"}) {
    if (std::getline(lines, line)) request.headers[name] = line;
  }
  if (guard.refusal(request) || !request.path.starts_with(http::kApiPrefix)) return;

  require(holds_in_order(request.headers["authorization"], token), "the API was reached without the token", text);
  require(!request.headers.contains("origin") ||
              http::lower_case(request.headers["origin"]).ends_with("://" + http::lower_case(request.headers["host"])),
          "the API was reached from another origin", text);
}

void run_programs(Bytes input) {
  read_config(as_text(input));
  check_printable(cli::one_line(as_text(input)), "a line for the log");
  read_request(as_text(input));
}

std::vector<Buffer> programs_seeds() {
  const std::string bearer = "Bearer " + http_token();
  return {as_buffer("\xef\xbb\xbf[server]\r\nmax clients: 8 ; few\r\nhttp localhost:7780\r\n"),
          as_buffer("export game-args = --map \"old town\" 'it''s' # why\nplain\nname := \xe2\x80\x9cx\xe2\x80\x9d\n"),
          {0xff, 0xfe, 'a', 0, '=', 0, 0x3d, 0xd8, 0x00, 0xde},
          as_buffer("GET\n/api/map?box=0%2C0,1,1&plane=x+z\n[::1]:7780\n" + bearer),
          as_buffer("POST\n/api/kick?client=1\ngame.example.com\n" + bearer + "\n1\nhttps://game.example.com\nnone")};
}

}  // namespace

Target programs_target() { return {"programs", run_programs, programs_seeds}; }

}  // namespace fuzz
