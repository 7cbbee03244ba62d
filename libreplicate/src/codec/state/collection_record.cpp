#include "codec/state/collection_record.h"

#include <boost/container/small_vector.hpp>

#include "codec/value/fields.h"
#include "codec/value/operations.h"
#include "codec/value/value.h"
#include "common/sort.h"

namespace replicate::impl {
namespace {

void check_struct(const Layout& layout, const void* value, const Commit& commit);

// Lists whatever in a new value does not fit the schema. Visiting an entry also puts its key back, which must be done
// before the workers that encode can read it.
void check_variable(const Variable& variable, const void* value, Commit commit) {
  bool fits = true;
  if (variable.is_string()) {
    fits = sent_text(variable, value).size() == load_string(variable, value).size();
  } else if (!variable.indirect()) {
    fits = fit_of(variable, value) == Fit::Good;
  } else {
    const Operations& operations = operations_of(variable);
    const void* at = address_of(variable, value);
    const std::size_t sent = operations.sent_count(variable, at, commit.depth++);
    fits = sent == operations.count(at);
    operations.for_each_sent(variable, at, sent,
                             [&](const void* element) { check_struct(*variable.element, element, commit); });
  }
  if (!fits) commit.clamped->push_back(&variable);
}

void check_struct(const Layout& layout, const void* value, const Commit& commit) {
  for (const Variable& variable : sent_variables(layout, FieldAccess::Owner)) {
    if (is_present(layout, variable, value)) check_variable(variable, value, commit);
  }
}

bool wire_differs(const Layout& layout, const Variable& variable, const void* before, const void* after) {
  using Words = boost::container::small_vector<Word, 32>;
  Words old_words(variable.word + variable.words, boost::container::default_init);
  Words new_words(old_words.size(), boost::container::default_init);
  quantise_or_default(layout, variable, before, old_words.data());
  quantise_or_default(layout, variable, after, new_words.data());
  return !std::equal(old_words.begin() + variable.word, old_words.end(), new_words.begin() + variable.word);
}

// Brings the record of an entry's variable up to date, and makes it if there is none. `before` is null if the variable
// was not there.
FieldAccess update_record(std::unique_ptr<VariableRecord>& record, const Layout& layout, const Variable& variable,
                          const void* before, const void* after, const Commit& commit) {
  if (before == nullptr || !record) record = VariableRecord::make(layout, variable);
  if (before == nullptr) {
    record->update(after, commit);
    record->start(commit.now);
    return variable.access;
  }
  if (record->changed_for(FieldAccess::Owner) == 0) {
    record->update(before, {.now = 1, .depth = commit.depth});
    record->start(1);
  }
  return record->update(after, commit);
}

}  // namespace

FieldAccess CollectionRecord::find_changes(const void* value, const Commit& commit) {
  if (snapshot_.is_of(value)) return FieldAccess::Host;
  const rep_collection* earlier = collection_at(committed());
  const rep_collection* later = collection_at(address_of(variable(), value));
  FieldAccess least = FieldAccess::Host;
  // Beyond a limit, any change may alter which entries are sent.
  if (earlier == nullptr || later == nullptr || commit.depth >= kMostDepth ||
      std::max(size(), later->entries.size()) > variable().max_length) {
    if (commit.clamped != nullptr) check_variable(variable(), value, commit);
    replace(commit.now);
    least = FieldAccess::Public;
  } else {
    compare_entries(earlier, later, [&](std::size_t index, Entry* before, Entry* after) {
      Name name = variable().keyed ? Name((after != nullptr ? after : before)->key, 0) : Name({}, index);
      least = std::min(least, update_entry(std::move(name), before != nullptr ? earlier->value_of(*before) : nullptr,
                                           after != nullptr ? later->value_of(*after) : nullptr,
                                           {commit.now, commit.clamped, commit.depth + 1}));
    });
  }
  snapshot_.take(value);
  forget_oldest();
  return least;
}

FieldAccess CollectionRecord::update_entry(Name name, const void* before, const void* after, const Commit& commit) {
  const Layout& layout = *variable().element;
  if (variable().keyed && !has_valid_key(*variable().entry, after != nullptr ? after : before)) {
    if (after != nullptr) commit.clamped->push_back(&layout.variables[variable().entry->key_variable()]);
    return FieldAccess::Host;
  }
  // Assigning a whole collection replaces every entry, and most of those need no record.
  if (before != nullptr && after != nullptr && same_struct(layout, before, after)) {
    const auto found = by_name_.find(name);
    if (found == by_name_.end() || found->second->records.empty()) return FieldAccess::Host;
  }
  const auto [found, fresh] = by_name_.try_emplace(name);
  if (fresh) found->second = records_.insert(records_.begin(), {std::move(name)});
  EntryRecord& entry = *found->second;
  FieldAccess least = FieldAccess::Public;
  if (before != nullptr && after != nullptr) {
    least = update_variables(entry, before, after, commit);
  } else {
    entry = {found->first, commit.now};
    if (after != nullptr) check_struct(layout, after, commit);
  }
  entry.changed.note(least, commit.now);
  if (least != FieldAccess::Host) records_.splice(records_.end(), records_, found->second);
  return least;
}

// A variable that is not there is ignored, and one that has just come counts as changed.
FieldAccess CollectionRecord::update_variables(EntryRecord& entry, const void* before, const void* after,
                                               const Commit& commit) const {
  const Layout& layout = *variable().element;
  const std::span<const Variable> variables = sent_variables(layout, FieldAccess::Owner);
  entry.stamps.resize(variables.size());
  entry.records.resize(layout.owning.size());
  FieldAccess least = FieldAccess::Host;
  auto next_record = entry.records.begin();
  for (std::uint32_t i = 0; i < variables.size(); ++i) {
    const Variable& member = variables[i];
    const auto record = member.indirect() ? next_record++ : entry.records.end();
    if (!is_present(layout, member, after)) continue;
    const bool was_present = is_present(layout, member, before);
    if (was_present && std::memcmp(address_of(member, before), address_of(member, after), member.size) == 0) continue;
    FieldAccess access = member.access;
    if (member.indirect()) {
      access = update_record(*record, layout, member, was_present ? before : nullptr, after, commit);
    } else {
      check_variable(member, after, commit);
      if (was_present && !wire_differs(layout, member, before, after)) continue;
    }
    if (access != FieldAccess::Host) entry.stamps[i] = commit.now;
    least = std::min(least, access);
  }
  return least;
}

void CollectionRecord::replace(Stamp now) {
  whole_until_ = now;
  records_.clear();
  by_name_.clear();
}

void CollectionRecord::forget_oldest() {
  constexpr std::size_t kSpareRecords = 16;
  for (; records_.size() > 2 * size() + kSpareRecords; records_.pop_front()) {
    whole_until_ = std::max(whole_until_, records_.front().changed.of(FieldAccess::Owner));
    by_name_.erase(records_.front().name);
  }
}

void CollectionRecord::start(Stamp now) {
  VariableRecord::start(now);
  replace(now);
}

void CollectionRecord::restart_stamps() {
  VariableRecord::restart_stamps();
  replace(1);
}

std::vector<CollectionRecord::Change> CollectionRecord::changed_since(Stamp since, FieldAccess access) const {
  std::vector<Change> changes;
  const rep_collection* collection = collection_at(committed());
  for (auto next = records_.rbegin(); next != records_.rend() && next->changed.of(FieldAccess::Owner) > since; ++next) {
    if (next->changed.of(access) <= since) continue;
    const auto& [key, place] = next->name;
    const std::size_t index = variable().keyed ? collection->find(key) : place;
    if (index < size()) {
      const void* value = collection->entries.at(index).value();
      changes.push_back({next->added > since ? Change::Form::Whole : Change::Form::Patched,
                         key,
                         place,
                         {variable().element, value, next->stamps.data(), next->records.data()}});
    } else if (variable().keyed) {
      changes.push_back({Change::Form::Erased, key, 0, {}});
    }
  }
  common::sort_by(changes, [](const Change& change) { return std::pair(change.key, change.index); });
  return changes;
}

}  // namespace replicate::impl
