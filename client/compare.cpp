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

// One line of a dump, which is one object.
struct Entry {
  std::string id;
  std::string type;
  json::object fields;
  std::string bot;  // Empty unless the dump is of several clients.
};

std::optional<Entry> parse_entry(const std::string& line) {
  boost::system::error_code error;
  json::value root = json::parse(line, error);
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
  std::ifstream file(path);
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

// Describes the first way in which a replica differs from the host's object. The result is empty if they match.
std::string difference(const Entry& replica, const std::unordered_map<std::string, Entry>& host) {
  const auto found = host.find(replica.id);
  if (found == host.end()) return "the host has no such object";
  const Entry& original = found->second;
  if (original.type != replica.type) return "on the host it is a " + original.type;
  for (const json::key_value_pair& field : replica.fields) {
    const std::string_view name = field.key();
    const json::value* theirs = original.fields.if_contains(name);
    if (theirs == nullptr) return fmt::format("the host has no field {}", name);
    if (*theirs != field.value()) {
      return fmt::format("{} is {}, and on the host {}", name, shortened(json::serialize(field.value())),
                         shortened(json::serialize(*theirs)));
    }
  }
  return {};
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
