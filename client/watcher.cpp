#include "client/watcher.h"

#include <algorithm>
#include <cstring>
#include <span>

#include <fmt/core.h>
#include <replicate/value.h>

#include "client/json_text.h"

namespace replicate::client {
namespace {

constexpr std::size_t kMostEntryLines = 8;

// What rep_collection_compare says of one entry.
struct EntryEdit {
  std::size_t index;
  const void* before;
  const void* after;
};

std::vector<EntryEdit> edits_of(const VariableInfo& collection, const rep_client_notice& notice) {
  const auto in = [&](const void* object) {
    return *reinterpret_cast<const rep_collection* const*>(static_cast<const char*>(object) + collection.offset);
  };
  const auto add = [](void* edits, std::size_t index, const void* before, const void* after) {
    static_cast<std::vector<EntryEdit>*>(edits)->push_back({index, before, after});
  };
  std::vector<EntryEdit> edits;
  rep_collection_compare(in(notice.before), in(notice.value), add, &edits);
  return edits;
}

// Shortens each field of a JSON object for display. If `changed` is given, only the fields whose bits are set in it are
// kept.
std::string fields_of(std::string_view object, const std::uint64_t* changed = nullptr) {
  std::string text;
  const std::vector<std::string_view> members = members_of(object);
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (changed != nullptr && (changed[i / 64] >> (i % 64) & 1U) == 0) continue;
    if (!text.empty()) text += ',';
    text += shortened(members[i]);
  }
  return '{' + text + '}';
}

}  // namespace

void Watcher::on(const rep_client_notice& notice) {
  const std::string line = describe(notice);
  if (!line.empty()) fmt::print("{:>6} {}\n", notice.tick != 0 ? notice.tick : client_.tick(), line);
}

std::string Watcher::describe(const rep_client_notice& notice) const {
  const char* name = notice.type != 0 ? index_[notice.type].info.name : "";
  switch (notice.kind) {
    case REP_CLIENT_NOTICE_CONNECTED:
      return fmt::format("connected as connection {}", client_.connection().id);
    case REP_CLIENT_NOTICE_READY:
      return "ready";
    case REP_CLIENT_NOTICE_TRAVELED:
      return fmt::format("traveled to space {}", notice.space);
    case REP_CLIENT_NOTICE_APPEARED:
      return fmt::format("appeared {} {} {}", name, notice.id, fields_of(client_.json({notice.id})));
    case REP_CLIENT_NOTICE_CHANGED:
      return fmt::format("changed  {} {} {}", name, notice.id, fields_of(json(notice), notice.fields)) +
             entry_changes(notice);
    case REP_CLIENT_NOTICE_VANISHED:
      if (notice.cause == REP_VANISH_DISCONNECTED) return {};
      return fmt::format("vanished {} {} ({})", name, notice.id,
                         notice.cause == REP_VANISH_DESTROYED ? "destroyed" : "out of view");
    case REP_CLIENT_NOTICE_MESSAGE:
      return fmt::format("{:8} {} {}", index_[notice.type].info.kind == REP_KIND_EVENT ? "event" : "effect", name,
                         fields_of(json(notice)));
    case REP_CLIENT_NOTICE_OUTCOME:
      return fmt::format("outcome  {} {}", name, outcome(notice));
    default:
      return {};
  }
}

// A long list or map is cut short in the object's own line, so each entry that changed gets a line too.
std::string Watcher::entry_changes(const rep_client_notice& notice) const {
  std::string lines;
  for (const Variable& variable : index_[notice.type].layout->variables) {
    const VariableInfo& info = variable.info;
    if (info.coding != REP_CODING_COLLECTION || info.entry_type == 0 || info.boxed) continue;
    const std::string_view path = std::strchr(info.path, '.') + 1;
    const std::vector<EntryEdit> edits = edits_of(info, notice);
    for (const EntryEdit& edit : std::span(edits).first(std::min(edits.size(), kMostEntryLines))) {
      const char* what = edit.before == nullptr ? "added" : edit.after == nullptr ? "removed" : "changed";
      const void* entry = edit.after != nullptr ? edit.after : edit.before;
      lines += fmt::format("\n{:16}{} {}[{}] {}", "", what, path, edit.index,
                           shortened(to_json(index_.schema(), static_cast<rep_type>(info.entry_type), entry)));
    }
    if (edits.size() > kMostEntryLines) lines += fmt::format("\n{:16}and {} more", "", edits.size() - kMostEntryLines);
  }
  return lines;
}

std::string Watcher::outcome(const rep_client_notice& notice) const {
  if (notice.status == REP_STATUS_ACCEPTED) return "accepted";
  if (notice.status == REP_STATUS_UNKNOWN) return "unknown";
  const rep_enum* reasons = index_[notice.type].info.refusal;
  if (notice.status == REP_STATUS_REFUSED && reasons != nullptr) {
    if (const char* name = rep_enum_name(reasons, notice.refusal)) return fmt::format("refused: {}", name);
  }
  return "refused";
}

std::string Watcher::json(const rep_client_notice& notice) const {
  return to_json(index_.schema(), notice.type, notice.value);
}

}  // namespace replicate::client
