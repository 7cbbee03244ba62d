#include "client/compare.h"

#include <cerrno>
#include <fstream>
#include <system_error>
#include <unordered_map>

#include <fmt/core.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "cli/command_line.h"
#include "cli/log.h"
#include "client/json_text.h"
#include "client/options.h"

namespace replicate::client {
namespace {

namespace json = boost::json;

constexpr const char* kUsage = R"(Usage: replicate-client compare HOST_DUMP CLIENT_DUMP

Counts the objects in a client's dump that the host's lacks, or that differ in a field that the client holds.
Pause the host (--pause-at) a few seconds before its end, so that both dumps show one moment.
Exit status: 0 for no mismatches; 1 for some, or if the client's dump is empty.)";

constexpr std::size_t kMostShown = 10;
// Collections nest up to 32 deep, and each may lie in many tables, unions and structs.
constexpr std::size_t kMostDepth = 2048;

// One line of a dump, which is one object.
struct Entry {
  std::string id;
  std::string type;
  json::object fields;
  std::string bot;  // Empty unless the dump is of several clients.
};

std::optional<Entry> parse_entry(const std::string& line) {
  boost::system::error_code error;
  json::parse_options options;
  options.max_depth = kMostDepth;
  json::value root = json::parse(line, error, {}, options);
  if (error || !root.is_object()) return std::nullopt;
  json::object& object = root.get_object();
  if (!object["id"].is_string() || !object["type"].is_string() || !object["fields"].is_object()) return std::nullopt;
  Entry entry{object["id"].get_string().c_str(), object["type"].get_string().c_str(), {}, {}};
  entry.fields = std::move(object["fields"].get_object());
  if (const json::value* bot = object.if_contains("bot")) entry.bot = json::serialize(*bot);
  return entry;
}

template <class Visit>
void read_dump(const std::string& path, Visit visit) {
  std::ifstream file(path, std::ios::binary);
  std::size_t number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    std::optional<Entry> entry = parse_entry(line);
    if (!entry) {
      throw std::runtime_error(fmt::format("{}:{}: expected a JSON object with id, type and fields", path, number));
    }
    visit(*entry);
  }
  if (!file.eof()) throw std::system_error(errno, std::generic_category(), "cannot read the dump " + path);
}

std::string difference(const json::value& held, const json::value& original, const std::string& path);

// A client's table, at any depth, lacks the fields that the client may not see.
std::string difference(const json::object& held, const json::object& original, const std::string& path) {
  for (const json::key_value_pair& field : held) {
    const std::string inner = (path.empty() ? "" : path + '.') + std::string(field.key());
    const json::value* theirs = original.if_contains(field.key());
    if (theirs == nullptr) return "the host has no field " + inner;
    if (std::string why = difference(field.value(), *theirs, inner); !why.empty()) return why;
  }
  return {};
}

std::string difference(const json::array& held, const json::array& original, const std::string& path) {
  if (held.size() != original.size()) {
    return fmt::format("{} has {} elements, and on the host {}", path, held.size(), original.size());
  }
  for (std::size_t i = 0; i < held.size(); ++i) {
    if (held[i] == original[i]) continue;
    if (std::string why = difference(held[i], original[i], fmt::format("{}[{}]", path, i)); !why.empty()) return why;
  }
  return {};
}

std::string difference(const json::value& held, const json::value& original, const std::string& path) {
  if (held.is_object() && original.is_object()) return difference(held.get_object(), original.get_object(), path);
  if (held.is_array() && original.is_array()) return difference(held.get_array(), original.get_array(), path);
  if (held == original) return {};
  return fmt::format("{} is {}, and on the host {}", path, shortened(json::serialize(held)),
                     shortened(json::serialize(original)));
}

// Describes the first way in which a replica differs from the host's object. The result is empty if they match.
std::string difference(const Entry& replica, const std::unordered_map<std::string, Entry>& host) {
  const auto found = host.find(replica.id);
  if (found == host.end()) return "the host has no such object";
  const Entry& original = found->second;
  if (original.type != replica.type) return "on the host it is a " + original.type;
  return difference(replica.fields, original.fields, "");
}

}  // namespace

int compare(cli::Arguments arguments) {
  std::string host_path;
  std::string client_path;
  cli::CommandLine line(kProgram, kUsage);
  line.operand("HOST_DUMP", host_path);
  line.operand("CLIENT_DUMP", client_path);
  if (!line.parse(arguments)) return cli::kSuccess;

  std::unordered_map<std::string, Entry> host;
  read_dump(host_path, [&](Entry& entry) {
    Entry& slot = host[entry.id];
    slot = std::move(entry);
  });

  std::size_t replicas = 0;
  std::size_t mismatches = 0;
  read_dump(client_path, [&](const Entry& replica) {
    ++replicas;
    const std::string why = difference(replica, host);
    if (why.empty() || ++mismatches > kMostShown) return;
    const std::string holder = replica.bot.empty() ? "" : " of bot " + replica.bot;
    fmt::print("{}\n", cli::one_line(fmt::format("{} {}{}: {}", replica.type, replica.id, holder, why)));
  });
  if (replicas == 0) throw std::runtime_error(client_path + " holds no objects, so there is nothing to compare");

  cli::log(fmt::format("compared {} replicas with the host's {} objects", replicas, host.size()));
  fmt::print("mismatches: {}\n", mismatches);
  return mismatches == 0 ? cli::kSuccess : cli::kFailure;
}

}  // namespace replicate::client
