#include "sim/property/packet_checker.h"

#include "link/reliability/replay_window.h"

namespace property {
namespace {

using namespace rep::impl;

const std::vector<TypeCodec>& type_codecs() {
  static const std::vector<TypeCodec> all = make_type_codecs(*test_schema().handle()->model);
  return all;
}

}  // namespace

PacketChecker::PacketChecker(rep_encoding encoding, WireLevel level, Session session, History& history,
                             Failures& failures)
    : encoding_(find_encoding(encoding, level)),
      session_(session),
      history_(&history),
      failures_(&failures),
      pool_(type_codecs()),
      reader_(encoding_->make_reader(type_codecs(), pool_)),
      ack_codec_(encoding_->make_ack_codec(*test_schema().handle()->model)) {}

void PacketChecker::inspect(Bytes packet) {
  StateHeader header;
  if (reader_->open(packet, header)) return failures_->add("session {}: a packet on the wire has no header", session_);
  sequence_ = sequence_ != 0 ? widen(header.sequence, sequence_) : 1U << 16U | header.sequence;
  history_->coverage.longest_bundle = std::max(history_->coverage.longest_bundle, header.bundle_place);
  const rep_tick tick = history_->tick - static_cast<std::uint16_t>(history_->tick - header.tick);
  if (encoding_->predicts) {
    unread_[sequence_] = {tick, Buffer(packet.begin(), packet.end())};
  } else {
    read(packet, {sequence_, tick});
  }
}

void PacketChecker::inspect_reply(Bytes packet) {
  if (unread_.empty()) return;
  static AckPacket ack;
  if (ack_codec_->read(packet, ack)) return failures_->add("session {}: a reply does not decode", session_);
  for (std::uint32_t behind = 32 * ack.ack_words; behind-- > 0;) {
    if ((ack.applied[behind / 32] >> behind % 32 & 1U) == 0) continue;
    const auto sent = unread_.extract(widen(ack.sequence, sequence_) - behind);
    if (sent) read(sent.mapped().bytes, {sent.key(), sent.mapped().tick});
  }
}

void PacketChecker::read(Bytes packet, PacketPlace place) {
  StateBody body;
  if (!decode(packet, place, body)) return;
  for (const Update& update : body.updates) check(update, place.tick);
  for (const StateFragment& fragment : body.fragments) collect(fragment, place.tick - fragment.age);
}

bool PacketChecker::decode(Bytes packet, PacketPlace place, StateBody& body) {
  StateHeader header;
  Error error = reader_->open(packet, header);
  if (!error) error = reader_->read_body(held_, place, body);
  if (error) failures_->add("session {}: a packet on the wire does not decode: {}", session_, error.message);
  return !error;
}

void PacketChecker::collect(const StateFragment& fragment, rep_tick frozen) {
  history_->coverage.highest_lane = std::max(history_->coverage.highest_lane, fragment.lane);
  if (fragment.total == 0) {
    ++history_->coverage.cancellations;
    return;
  }
  const auto [found, first] = transfers_.try_emplace({frozen, fragment.lane});
  Transfer& transfer = found->second;
  if (first) transfer = {Buffer(fragment.total), std::vector<bool>(fragment.total), fragment.total};
  if (transfer.missing == 0) return;
  for (std::size_t i = 0; i < fragment.bytes.size(); ++i) {
    transfer.bytes.at(fragment.offset + i) = fragment.bytes[i];
    transfer.missing -= transfer.heard[fragment.offset + i] ? 0 : 1;
    transfer.heard[fragment.offset + i] = true;
  }
  StateBody body;
  if (transfer.missing != 0 || !decode(transfer.bytes, {0, frozen}, body)) return;
  for (const Update& update : body.updates) check(update, frozen);
}

void PacketChecker::check(const Update& update, rep_tick tick) {
  if (update.form == Update::Form::Unusable || (encoding_->predicts && update.form == Update::Form::Unheld)) return;
  if (held_.find(update.slot) == nullptr) held_.add(update.slot);
  if (update.form == Update::Form::Destroyed || update.form == Update::Form::OutOfView) {
    if (update.state && timelines_.contains(update.slot)) check_last_values(update);
    held_[update.slot] = {};
    timelines_.erase(update.slot);
    return;
  }
  const Timeline*& timeline = timelines_[update.slot];
  if (update.form == Update::Form::Full) timeline = history_->find(update.id);
  if (timeline == nullptr)
    return failures_->add("session {}: slot {} names no object in tick {}", session_, update.slot, tick);
  held_[update.slot] = {update.type_codec, update.state};
  take_digest(timeline->type(), update.state.value(), digest_);
  if (timeline->shows(session_, tick, digest_)) return;
  failures_->add("session {}: on the wire, {}", session_, timeline->difference(session_, tick, digest_));
}

void PacketChecker::check_last_values(const Update& removal) {
  const Timeline& timeline = *timelines_.at(removal.slot);
  take_digest(timeline.type(), held_[removal.slot].state.value(), before_);
  take_digest(timeline.type(), removal.state.value(), digest_);
  for (std::size_t i = 0; i < digest_.size(); ++i) {
    if (digest_[i] == before_[i] || timeline.ends_with(session_, i, digest_[i])) continue;
    failures_->add("session {}: the removal of {} gives a wrong or hidden {}", session_, timeline.name(),
                   timeline.type().variables[i].path);
  }
}

}  // namespace property
