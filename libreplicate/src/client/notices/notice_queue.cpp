#include "client/notices/notice_queue.h"

#include <algorithm>

#include "base/trim.h"
#include "codec/value/operations.h"

namespace replicate::impl {
namespace {

bool differs(const Variable& variable, const void* a, const void* b) {
  const std::uint8_t* in_a = offset_by(a, variable.offset);
  const std::uint8_t* in_b = offset_by(b, variable.offset);
  // The commonest sizes are compared without a call.
  if (variable.size == 1) return *in_a != *in_b;
  if (variable.size == 4 && !variable.indirect()) return load<Word>(in_a) != load<Word>(in_b);
  return !same_variable(variable, a, b);
}

}  // namespace

// Fills in which fields the polled notice changed. Returns false if none did, as when the host repairs a loss with
// values that had arrived after all.
bool NoticeQueue::find_changes(rep_client_notice& out) {
  const Type& type = *polled_.type;
  fields_ = polled_.fields;
  fields_.resize(type.fields.size() / 64 + 1);
  for (const Variable& variable : type.layout.variables) {
    if (!polled_.value || !differs(variable, out.value, out.before)) continue;
    fields_[variable.field / 64] |= std::uint64_t{1} << variable.field % 64;
  }
  bool any = false;
  out.notify = false;
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    if ((fields_[i / 64] >> i % 64 & 1U) == 0) continue;
    any = true;
    out.notify = out.notify || type.fields[i].notify;
  }
  out.fields = fields_.data();
  return any;
}

void NoticeQueue::push(Notice&& notice) {
  if (notice.kind == REP_CLIENT_NOTICE_VANISHED && notice.cause <= REP_VANISH_OUT_OF_VIEW) {
    vanished_[notice.id] = {notice.value, notice.tick};
  }
  notices_.push(std::move(notice));
}

// The handlers for a tick's removals find each other's objects, whichever comes first.
ObjectState NoticeQueue::find_vanished(rep_id id) const {
  const auto found = vanished_.find(id);
  if (found == vanished_.end() || !handling_) return {};
  const Vanished& vanished = found->second;
  const bool same_removals = polled_.kind == REP_CLIENT_NOTICE_VANISHED && polled_.tick == vanished.tick;
  return !vanished.polled || same_removals ? vanished.state : ObjectState();
}

void NoticeQueue::note_polled(rep_id vanished) {
  const auto found = vanished_.find(vanished);
  if (found == vanished_.end() || found->second.tick != polled_.tick) return;
  found->second.polled = true;
  polled_vanished_.push_back(vanished);
}

bool NoticeQueue::poll(const SharedWorld* world, rep_client_notice& out) {
  for (handling_ = true; !notices_.empty();) {
    polled_ = std::move(notices_.front());
    notices_.pop();
    out = {};
    out.kind = polled_.kind;
    out.type = polled_.type != nullptr ? polled_.type->key : 0;
    out.id = polled_.id;
    out.tick = polled_.tick;
    out.present = polled_.present;
    out.cause = polled_.cause;
    out.target = polled_.target;
    out.ticket = polled_.ticket;
    out.status = polled_.status;
    out.refusal = polled_.refusal;
    out.space = polled_.space;
    out.code = polled_.error.code;
    out.reason = {polled_.error.message.data(), polled_.error.message.size()};
    if (polled_.message) out.value = polled_.message->get();
    if (polled_.id == 0) return true;

    out.value = polled_.value ? polled_.value.value() : world != nullptr ? world->find(polled_.id) : nullptr;
    // An object that is read in place may have been destroyed since its notice was queued.
    const bool gone = out.value == nullptr;
    if (gone) out.value = polled_.type->layout.defaults.data();
    if (out.kind == REP_CLIENT_NOTICE_VANISHED) note_polled(out.id);
    if (out.kind == REP_CLIENT_NOTICE_CORRECTED) {
      out.before = polled_.before.value();
      out.fields = polled_.fields.data();
    }
    if (out.kind != REP_CLIENT_NOTICE_CHANGED) return true;
    out.before = polled_.before ? polled_.before.value() : out.value;
    if (!gone && find_changes(out)) return true;
  }
  polled_ = {};
  handling_ = false;
  return false;
}

void NoticeQueue::trim() {
  for (; !polled_vanished_.empty(); polled_vanished_.pop_back()) {
    const auto found = vanished_.find(polled_vanished_.back());
    if (found != vanished_.end() && found->second.polled) vanished_.erase(found);
  }
  impl::trim(polled_vanished_);
  trim_table(vanished_);
  if (notices_.size() < trim_at_) return;
  if (!std::exchange(warned_, true))
    log_.warn("the game is not polling its notices, so changes and effects are dropped");
  notices_.erase_if([](const Notice& notice) {
    return notice.kind == REP_CLIENT_NOTICE_CHANGED || notice.kind == REP_CLIENT_NOTICE_CORRECTED ||
           (notice.message && notice.type->kind == Kind::Effect);
  });
  trim_at_ = std::max(trim_at_, 2 * notices_.size());
}

}  // namespace replicate::impl
