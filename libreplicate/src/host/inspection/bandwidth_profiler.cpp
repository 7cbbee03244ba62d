#include "host/inspection/bandwidth_profiler.h"

namespace replicate::impl {
namespace {

bool comes_from_clients(const Type& type) {
  return type.kind == Kind::Input || type.kind == Kind::Request || type.kind == Kind::Command;
}

}  // namespace

CostIndex::CostIndex(const Schema& schema) : schema_(&schema) {
  // These five are in the order of the enum Fixed.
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

// A field that the host's schema no longer sends counts towards the rest of its update.
void CostIndex::show_as(const CostIndex& own, const SchemaMatch& match) {
  shown_as_.assign(blank_.size(), kOtherOut);
  for (std::uint32_t item = 0; item <= kOtherIn; ++item) shown_as_[item] = item;
  for (const auto& [older, newer, table] : match.types) {
    if (messages_.contains(older->key)) shown_as_[of_messages(*older)] = own.of_messages(*newer);
    if (older->kind != Kind::Object) continue;
    shown_as_[of_updates(older->index, REP_COST_REMOVAL)] = own.of_updates(newer->index, REP_COST_REMOVAL);
    for (const rep_cost_kind kind : {REP_COST_FULL, REP_COST_DELTA}) {
      std::uint32_t* items = &shown_as_[of_updates(older->index, kind)];
      std::fill_n(items, 1 + older->fields.size(), own.of_updates(newer->index, kind));
      for (const FieldMatch& field : table->fields) {
        items[1 + (field.older - older->fields.data())] +=
            1 + static_cast<std::uint32_t>(field.newer - newer->fields.data());
      }
    }
  }
}

// Appends an item, and one more for each field. Returns the number of the first.
std::uint32_t CostIndex::open(rep_cost_kind kind, bool inbound, rep_type type, std::size_t fields) {
  const auto first = static_cast<std::uint32_t>(blank_.size());
  for (std::int32_t field = -1; field < static_cast<std::int32_t>(fields); ++field) {
    blank_.push_back({kind, type, field, inbound, 0, 0});
  }
  return first;
}

BandwidthProfiler::BandwidthProfiler(const CostIndex& cost_index, std::uint64_t bytes_out, std::uint64_t bytes_in)
    : cost_index_(&cost_index), first_out_(bytes_out), first_in_(bytes_in), sums_(cost_index.blank().size()) {}

// Calls visit(item, bits) for each field of each update, and for the rest of that update.
template <class Visit>
void BandwidthProfiler::itemise(const StateWriter& writer, std::size_t earlier,
                                std::span<const ScheduledUpdate> scheduled, const View& view, const Store& store,
                                Visit visit) {
  for (const ScheduledUpdate& each : scheduled) {
    const Slot& state = view[each.slot];
    const bool removal = state.has(Slot::kLeaving);
    const rep_cost_kind kind = each.base == 0 ? REP_COST_FULL : REP_COST_DELTA;
    const std::uint32_t item = cost_index_->of_updates(view.detail(each.slot).type, removal ? REP_COST_REMOVAL : kind);
    fields_.clear();
    std::size_t rest =
        writer.measure(earlier++, each.encoded, removal ? nullptr : &store.type_codec(state.object), fields_);
    for (const FieldSize& field : fields_) {
      visit(item + 1 + field.field, field.bits);
      rest -= field.bits;
    }
    visit(item, rest);
  }
}

void BandwidthProfiler::note_run(const StateWriter& writer, std::size_t earlier, const UpdateRun& run, const View& view,
                                 const Store& store) {
  const auto count = [&](std::uint32_t item, std::size_t bits) {
    charge(item, 1, bits);
    in_packet_ += bits;
  };
  itemise(writer, earlier, run.updates, view, store, count);
  earlier += run.updates.size();
  for (const SteadyDelta& delta : run.steady) {
    const ScheduledUpdate update{delta.encoded(), delta.slot, view[delta.slot].confirmed};
    itemise(writer, earlier++, {&update, 1}, view, store, count);
  }
}

void BandwidthProfiler::note_transfer(const StateWriter& writer, std::span<const ScheduledUpdate> scheduled,
                                      const View& view, const Store& store) {
  std::vector<Share>& shares = shares_of(view.detail(scheduled.front().slot).lane);
  shares.clear();
  itemise(writer, 0, scheduled, view, store, [&](std::uint32_t item, std::size_t bits) {
    charge(item, 1, 0);
    shares.push_back({item, bits});
  });
}

// A fragment is a range of its transfer's bytes, so it is charged to the items whose bits lie in that range. A transfer
// that began before metering is charged whole to its first update.
void BandwidthProfiler::note_fragment(const FragmentRange& fragment, const FragmentSender& transfers,
                                      const View& view) {
  if (fragment.range.count == 0) return;
  std::vector<Share>& shares = shares_of(fragment.lane);
  if (shares.empty()) {
    const SentUpdate update = transfers.first_update(fragment.lane);
    const rep_cost_kind whole = update.base >= SentUpdate::kRemoval ? REP_COST_REMOVAL : REP_COST_FULL;
    const rep_cost_kind kind = update.base >= SentUpdate::kFull ? whole : REP_COST_DELTA;
    shares.push_back({cost_index_->of_updates(view.detail(update.slot).type, kind), SIZE_MAX});
  }
  std::size_t skip = 8 * std::size_t{fragment.range.first};
  std::size_t left = 8 * std::size_t{fragment.range.count};
  for (auto share = shares.begin(); share != shares.end() && left != 0; ++share) {
    const std::size_t skipped = std::min(skip, share->bits);
    const std::size_t bits = std::min(left, share->bits - skipped);
    skip -= skipped;
    left -= bits;
    charge(share->item, 0, bits);
    in_packet_ += bits;
  }
}

void BandwidthProfiler::note_state_packet(std::size_t bytes) {
  charge(CostIndex::kPacketsOut, 1, 8 * bytes - std::exchange(in_packet_, 0));
}

void BandwidthProfiler::note_messages(std::span<const MessageCost> costs) {
  for (const MessageCost& cost : costs) {
    charge(cost.type != nullptr ? cost_index_->of_messages(*cost.type) : std::uint32_t{CostIndex::kOutcomes},
           cost.first ? 1 : 0, cost.bits);
  }
}

void BandwidthProfiler::note_arrival(const Envelope& body, std::size_t bits, bool reliable) {
  if (reliable && std::holds_alternative<envelope::Piece>(body)) in_pieces_ += bits;
  const auto* message = std::get_if<envelope::Message>(&body);
  if (message == nullptr) return;
  if (reliable) bits += std::exchange(in_pieces_, 0);
  const Type* type = cost_index_->schema().find(message->type);
  if (type != nullptr && comes_from_clients(*type)) charge(cost_index_->of_messages(*type), 1, bits);
}

void BandwidthProfiler::note_ack(AckCodec& codec, const AckPacket& ack, std::size_t bytes) {
  std::size_t rest = 8 * bytes;
  for (const InputSize& input : codec.measure(ack)) {
    // A client in another language may build smaller tables than ours, so the measure can exceed the packet.
    const std::size_t bits = std::min(rest, input.bits);
    charge(cost_index_->of_messages(*input.type), 1, bits);
    rest -= bits;
  }
  charge(CostIndex::kPacketsIn, 1, rest);
}

void BandwidthProfiler::add_to(Costs& costs, std::uint64_t bytes_out, std::uint64_t bytes_in) const {
  std::uint64_t other_out = 8 * (bytes_out - first_out_);
  std::uint64_t other_in = 8 * (bytes_in - first_in_);
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    rep_cost_item& item = costs[cost_index_->shown_as(i)];
    item.count += sums_[i].count;
    item.bits += sums_[i].bits;
    (item.inbound ? other_in : other_out) -= sums_[i].bits;
  }
  costs[CostIndex::kOtherOut].bits += other_out;
  costs[CostIndex::kOtherIn].bits += other_in;
}

}  // namespace replicate::impl
