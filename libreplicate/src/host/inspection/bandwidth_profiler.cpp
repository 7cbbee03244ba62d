#include "host/inspection/bandwidth_profiler.h"

namespace replicate::impl {
namespace {

bool comes_from_clients(const Type& type) {
  return type.kind == Kind::Input || type.kind == Kind::Request || type.kind == Kind::Command;
}

}  // namespace

Accounts::Accounts(const Schema& schema) : schema_(&schema) {
  // In the order of Fixed.
  open(REP_COST_PACKET, false);
  open(REP_COST_PACKET, true);
  open(REP_COST_OUTCOME, false);
  open(REP_COST_OTHER, false);
  open(REP_COST_OTHER, true);
  for (const Type* type : schema.objects) {
    updates_.push_back({open(REP_COST_FULL, false, type->key, type->fields.size()),
                        open(REP_COST_DELTA, false, type->key, type->fields.size()),
                        open(REP_COST_REMOVAL, false, type->key)});
  }
  for (const auto& type : schema.types) {
    if (type->kind == Kind::Object || type->kind == Kind::Hello) continue;
    messages_[type->key] = open(REP_COST_MESSAGE, comes_from_clients(*type), type->key);
  }
}

std::uint32_t Accounts::open(rep_cost_kind kind, bool inbound, rep_type type, std::size_t fields) {
  const auto first = static_cast<std::uint32_t>(blank_.size());
  for (std::int32_t field = -1; field < static_cast<std::int32_t>(fields); ++field) {
    blank_.push_back({kind, type, field, inbound, 0, 0});
  }
  return first;
}

Meter::Meter(const Accounts& accounts, std::uint64_t bytes_out, std::uint64_t bytes_in)
    : accounts_(&accounts), first_out_(bytes_out), first_in_(bytes_in), sums_(accounts.blank().size()) {}

// Calls visit(account, bits) for each field of each update, and for the rest of the update.
template <class Visit>
void Meter::itemise(const StateWriter& writer, std::size_t earlier, std::span<const Entry> entries, const View& view,
                    const Store& store, Visit visit) {
  for (const Entry& entry : entries) {
    const Slot& state = view[entry.slot];
    const bool removal = state.has(Slot::kLeaving);
    const rep_cost_kind kind = entry.base == 0 ? REP_COST_FULL : REP_COST_DELTA;
    const std::uint32_t account =
        accounts_->of_updates(view.detail(entry.slot).type, removal ? REP_COST_REMOVAL : kind);
    fields_.clear();
    std::size_t rest = writer.measure(earlier++, entry.code, removal ? nullptr : &store.plan(state.object), fields_);
    for (const FieldSize& field : fields_) {
      visit(account + 1 + field.field, field.bits);
      rest -= field.bits;
    }
    visit(account, rest);
  }
}

void Meter::note_run(const StateWriter& writer, std::size_t earlier, std::span<const Entry> entries, const View& view,
                     const Store& store) {
  itemise(writer, earlier, entries, view, store, [&](std::uint32_t account, std::size_t bits) {
    charge(account, 1, bits);
    in_packet_ += bits;
  });
}

void Meter::note_transfer(const StateWriter& writer, std::span<const Entry> entries, const View& view,
                          const Store& store) {
  std::vector<Share>& shares = transfers_[view.detail(entries.front().slot).lane];
  shares.clear();
  itemise(writer, 0, entries, view, store, [&](std::uint32_t account, std::size_t bits) {
    charge(account, 1, 0);
    shares.push_back({account, bits});
  });
}

void Meter::note_part(const SentPart& part, const Transfers& transfers, const View& view) {
  std::vector<Share>& shares = transfers_[part.lane];
  if (shares.empty()) {
    const SentUpdate update = transfers.first_update(part.lane);
    const rep_cost_kind whole = update.base >= SentUpdate::kRemoval ? REP_COST_REMOVAL : REP_COST_FULL;
    const rep_cost_kind kind = update.base >= SentUpdate::kFull ? whole : REP_COST_DELTA;
    shares.push_back({accounts_->of_updates(view.detail(update.slot).type, kind), SIZE_MAX});
  }
  std::size_t skip = 8 * std::size_t{part.range.first};
  std::size_t left = 8 * std::size_t{part.range.count};
  for (auto share = shares.begin(); share != shares.end() && left != 0; ++share) {
    const std::size_t skipped = std::min(skip, share->bits);
    const std::size_t bits = std::min(left, share->bits - skipped);
    skip -= skipped;
    left -= bits;
    charge(share->account, 0, bits);
    in_packet_ += bits;
  }
}

void Meter::note_state_packet(std::size_t bytes) {
  charge(Accounts::kPacketsOut, 1, 8 * bytes - std::exchange(in_packet_, 0));
}

void Meter::note_letter(Bytes envelope, std::size_t bytes, bool first) {
  Envelope body;
  if (read_envelope(envelope, body)) return;
  const auto* message = std::get_if<envelope::Message>(&body);
  const Type* type = message != nullptr ? accounts_->schema().find(message->type) : nullptr;
  charge(type != nullptr ? accounts_->of_messages(*type) : std::uint32_t{Accounts::kOutcomes}, first ? 1 : 0,
         8 * bytes);
}

void Meter::note_arrival(const Envelope& body, std::size_t bytes, bool reliable) {
  if (reliable && std::holds_alternative<envelope::Piece>(body)) in_pieces_ += bytes;
  const auto* message = std::get_if<envelope::Message>(&body);
  if (message == nullptr) return;
  if (reliable) bytes += std::exchange(in_pieces_, 0);
  const Type* type = accounts_->schema().find(message->type);
  if (type != nullptr && comes_from_clients(*type)) charge(accounts_->of_messages(*type), 1, 8 * bytes);
}

void Meter::note_reply(ReplyCodec& codec, const Reply& reply, std::size_t bytes) {
  std::size_t rest = 8 * bytes;
  for (std::uint32_t i = 0; i < reply.frame_count; ++i) {
    if (i != 0 && reply.frames[i] == reply.frames[i - 1]) continue;
    for_each_input(accounts_->schema(), reply.frames[i], [&](rep_id id, const Type& type, const Word* words) {
      // Another program's tables may be smaller than ours.
      const std::size_t bits = std::min(rest, codec.measure(id, type, words));
      charge(accounts_->of_messages(type), 1, bits);
      rest -= bits;
    });
  }
  charge(Accounts::kPacketsIn, 1, rest);
}

void Meter::add_to(Costs& costs, std::uint64_t bytes_out, std::uint64_t bytes_in) const {
  std::uint64_t other_out = 8 * (bytes_out - first_out_);
  std::uint64_t other_in = 8 * (bytes_in - first_in_);
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    costs[i].count += sums_[i].count;
    costs[i].bits += sums_[i].bits;
    (costs[i].inbound ? other_in : other_out) -= sums_[i].bits;
  }
  costs[Accounts::kOtherOut].bits += other_out;
  costs[Accounts::kOtherIn].bits += other_in;
}

}  // namespace replicate::impl
