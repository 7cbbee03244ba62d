#include "codec/message/batch.h"

#include <algorithm>
#include <cmath>

#include "codec/packed/values.h"
#include "codec/packed/whole_values.h"

namespace replicate::impl {
namespace {

constexpr std::uint32_t kLongestRun = 256;
constexpr std::size_t kMostRunCountBits = number_bits(kLongestRun - 1, 0);
constexpr unsigned kMostEndBits = 3;
// Parts of a tick are sent in units of 2^-12. At 30 ticks a second, that is 8 microseconds.
constexpr unsigned kFractionBits = 12;
constexpr float kUnitsInATick = 1U << kFractionBits;
constexpr std::array kOtherStatuses{REP_STATUS_REFUSED, REP_STATUS_PAUSED, REP_STATUS_UNANSWERED};
constexpr std::size_t kDeferredStatus = kOtherStatuses.size();

void write_signed(BitWriter& out, std::uint64_t value) { write_wide(out, value << 1U ^ (0 - (value >> 63U))); }

std::uint64_t read_signed(BitReader& in) {
  const std::uint64_t folded = read_wide(in);
  return folded >> 1U ^ (0 - (folded & 1U));
}

void write_change(BitWriter& out, std::uint64_t expected, std::uint64_t value) {
  out.put_bit(value == expected);
  if (value != expected) write_signed(out, value - expected);
}

std::uint64_t read_change(BitReader& in, std::uint64_t expected) {
  return in.get_bit() ? expected : expected + read_signed(in);
}

std::uint32_t to_units(float ticks, std::uint32_t most) {
  return static_cast<std::uint32_t>(std::clamp<double>(std::round(ticks * kUnitsInATick), 0, most));
}

void write_moment(BitWriter& out, const BatchContext& context, const envelope::Message& message) {
  const bool same = message.tick == context.tick && message.fraction == context.fraction &&
                    message.lags == context.lags && message.frame == context.frame;
  out.put_bit(same);
  if (same) return;
  write_change(out, context.tick, message.tick);
  out.put(to_units(message.fraction, low_mask(kFractionBits)), kFractionBits);
  out.put_bit(message.frame.has_value());
  if (message.frame) out.put(*message.frame, 16);
  out.put_number(static_cast<std::uint32_t>(message.lags.size()), 0);
  for (const envelope::Lag& lag : message.lags) {
    write_reference(out, lag.id);
    out.put_number(to_units(lag.ticks, UINT32_MAX), kFractionBits);
    out.put_number(lag.blend.age, 1);
    out.put_number(lag.blend.span, 1);
  }
}

const envelope::Outcome* as_accepted(const Envelope& head) {
  const auto* outcome = std::get_if<envelope::Outcome>(&head);
  return outcome != nullptr && outcome->status == REP_STATUS_ACCEPTED ? outcome : nullptr;
}

bool comes_from_host(PacketKind kind) { return kind == PacketKind::Events || kind == PacketKind::Effects; }

Error bad_batch() { return malformed("a batch of messages is cut short or malformed"); }

}  // namespace

PacketKind batch_kind(Kind kind) {
  return kind == Kind::Event     ? PacketKind::Events
         : kind == Kind::Effect  ? PacketKind::Effects
         : kind == Kind::Command ? PacketKind::Commands
                                 : PacketKind::Requests;
}

void BatchWriter::begin(PacketKind kind, std::uint64_t number) {
  kind_ = kind;
  context_ = {};
  run_ = 0;
  costs_.clear();
  charged_ = 0;
  out_.rewind();
  put_kind(out_, kind);
  if (kind == PacketKind::Effects) write_wide(out_, number);
}

std::size_t BatchWriter::size_with(std::size_t bits) const {
  return (out_.size() + (run_ != 0 ? kMostRunCountBits : 0) + bits + kMostEndBits + 7) / 8;
}

bool BatchWriter::add(const OutgoingMessage& message, std::size_t limit) {
  const envelope::Outcome* accepted = as_accepted(message.head);
  if (accepted != nullptr && run_ != 0 && run_ < kLongestRun && accepted->ticket == context_.next_ticket) {
    ++run_;
    ++context_.next_ticket;
    start_item(nullptr);
    return true;
  }
  head_.rewind();
  write_head(head_, message.head);
  if (size_with(head_.size() + message.body_bits + (accepted != nullptr ? kMostRunCountBits : 0)) > limit) return false;
  end_run();
  start_item(message.type);
  out_.put_stream(head_.data(), head_.size());
  advance_context(message.head);
  message.copy_type_and_body(out_);
  if (accepted != nullptr) run_ = 1;
  return true;
}

BitWriter& BatchWriter::add_head(const OutgoingMessage& message) {
  end_run();
  start_item(message.type);
  write_head(out_, message.head);
  advance_context(message.head);
  return out_;
}

void BatchWriter::write_head(BitWriter& out, const Envelope& head) const {
  if (const auto* message = std::get_if<envelope::Message>(&head)) {
    out.put_unary(0);
    if (comes_from_host(kind_)) return write_change(out, context_.tick, message->tick);
    write_change(out, context_.next_ticket, message->ticket);
    write_moment(out, context_, *message);
  } else if (const auto* outcome = std::get_if<envelope::Outcome>(&head)) {
    out.put_unary(outcome->status == REP_STATUS_ACCEPTED ? 1 : 2);
    write_change(out, context_.next_ticket, outcome->ticket);
    if (outcome->status == REP_STATUS_ACCEPTED) return;
    out.put(std::ranges::find(kOtherStatuses, outcome->status) - kOtherStatuses.begin(), 2);
    if (outcome->status == REP_STATUS_REFUSED) write_signed(out, outcome->refusal);
  } else {
    out.put_unary(2);
    write_change(out, context_.next_ticket, std::get<envelope::Deferral>(head).ticket);
    out.put(kDeferredStatus, 2);
  }
}

void BatchWriter::advance_context(const Envelope& head) {
  if (const auto* message = std::get_if<envelope::Message>(&head)) {
    context_.tick = message->tick;
    if (comes_from_host(kind_)) return;
    context_.next_ticket = message->ticket + 1;
    context_.fraction = message->fraction;
    context_.lags = message->lags;
    context_.frame = message->frame;
  } else if (const auto* outcome = std::get_if<envelope::Outcome>(&head)) {
    context_.next_ticket = outcome->ticket + 1;
  } else {
    context_.next_ticket = std::get<envelope::Deferral>(head).ticket + 1;
  }
}

void BatchWriter::start_item(const Type* type) {
  if (!costs_.empty()) costs_.back().bits = out_.size() - std::exchange(charged_, out_.size());
  costs_.push_back({type});
}

void BatchWriter::end_run() {
  if (run_ != 0) out_.put_number(std::exchange(run_, 0) - 1, 0);
}

Bytes BatchWriter::finish() {
  end_run();
  out_.put(0, kind_ == PacketKind::Events ? kMostEndBits : 1);
  const Bytes bytes = out_.finish();
  costs_.back().bits = 8 * bytes.size() - charged_;
  return bytes;
}

BatchReader::BatchReader(const Schema& schema) {
  // The types are sorted by name, and so is each kind's index.
  for (const auto& type : schema.types) types_[static_cast<std::size_t>(type->kind)].push_back(type.get());
}

unsigned BatchReader::type_bits(Kind kind) const { return index_bits(types_[static_cast<std::size_t>(kind)].size()); }

Error BatchReader::open(const envelope::Batch& batch, Kind kind, std::size_t most_bulk) {
  in_ = BitReader(batch.bytes);
  uncharged_ = in_.remaining();
  kind_ = kind;
  joined_ = batch.joined;
  most_bulk_ = most_bulk;
  context_ = {};
  run_ = 0;
  if (static_cast<PacketKind>(in_.get(8)) != batch_kind(kind)) {
    return malformed("it sent a batch of messages that is out of place");
  }
  number_ = kind == Kind::Effect ? read_wide(in_) : 0;
  read_tag();
  return in_.ok() && next_ != Item::End && (!joined_ || next_ == Item::Message) ? Error() : bad_batch();
}

// Each item's tag is read ahead, so that the end of the packet is checked before its last item is given out.
void BatchReader::read_tag() {
  next_ = in_.get_bit()          ? Item::Message
          : kind_ != Kind::Event ? Item::End
          : in_.get_bit()        ? Item::Run
          : in_.get_bit()        ? Item::Outcome
                                 : Item::End;
  if (next_ == Item::End && !in_.at_end()) in_.fail();
}

Error BatchReader::next(Envelope& item) {
  item_bits_ = 0;
  if (run_ != 0) {
    --run_;
    item = envelope::Outcome{context_.next_ticket++};
    return {};
  }
  if (next_ != Item::Message) {
    read_outcome(item);
  } else if (Error error = read_message(item)) {
    return error;
  }
  read_tag();
  if (!in_.ok() || (joined_ && next_ != Item::End)) return bad_batch();
  const std::size_t left = next_ != Item::End ? in_.remaining() : 0;
  item_bits_ = std::exchange(uncharged_, left) - left;
  return {};
}

rep_ticket BatchReader::read_ticket() {
  const rep_ticket ticket = read_change(in_, context_.next_ticket);
  context_.next_ticket = ticket + 1;
  return ticket;
}

void BatchReader::read_outcome(Envelope& item) {
  const rep_ticket ticket = read_ticket();
  if (next_ == Item::Run) {
    run_ = in_.get_number(0);
    if (run_ >= kLongestRun) in_.fail();
    item = envelope::Outcome{ticket};
  } else if (const std::uint32_t status = in_.get32(2); status == kDeferredStatus) {
    item = envelope::Deferral{ticket};
  } else {
    const bool refused = kOtherStatuses[status] == REP_STATUS_REFUSED;
    item = envelope::Outcome{ticket, kOtherStatuses[status], refused ? static_cast<std::int64_t>(read_signed(in_)) : 0};
  }
}

void BatchReader::read_moment() {
  if (in_.get_bit()) return;
  context_.tick = read_change(in_, context_.tick);
  context_.fraction = static_cast<float>(in_.get(kFractionBits)) / kUnitsInATick;
  context_.frame = in_.get_bit() ? std::optional(static_cast<std::uint16_t>(in_.get(16))) : std::nullopt;
  const std::uint32_t count = in_.get_number(0);
  context_.lags.resize(count <= envelope::kMostLags ? count : in_.fail());
  for (envelope::Lag& lag : context_.lags) {
    lag.id = read_reference(in_);
    lag.ticks = static_cast<float>(in_.get_number(kFractionBits)) / kUnitsInATick;
    lag.blend = {static_cast<std::uint16_t>(in_.get_number(1)), static_cast<std::uint16_t>(in_.get_number(1))};
  }
}

Error BatchReader::read_message(Envelope& item) {
  envelope::Message message;
  if (comes_from_host(batch_kind(kind_))) {
    context_.tick = read_change(in_, context_.tick);
  } else {
    message.ticket = read_ticket();
    read_moment();
    message.fraction = context_.fraction;
    message.lags = context_.lags;
    message.frame = context_.frame;
  }
  message.tick = context_.tick;
  const std::vector<const Type*>& types = types_[static_cast<std::size_t>(kind_)];
  const std::uint32_t index = in_.get32(type_bits(kind_));
  if (!in_.ok() || index >= types.size()) return bad_batch();
  const Type& type = *types[index];
  if (Error error = value_.unpack(type, in_, most_bulk_)) return error;
  message.type = type.key;
  message.unpacked = &value_;
  item = std::move(message);
  return {};
}

}  // namespace replicate::impl
