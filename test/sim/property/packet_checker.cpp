#include "sim/property/packet_checker.h"

namespace property {
namespace {

using namespace rep::impl;

const std::vector<TypeCodec>& type_codecs() {
  static const std::vector<TypeCodec> all = make_type_codecs(*test_schema().handle()->model);
  return all;
}

}  // namespace

PacketChecker::PacketChecker(rep_encoding encoding, Session session, const History& history, Failures& failures)
    : session_(session),
      history_(&history),
      failures_(&failures),
      pool_(type_codecs()),
      reader_(find_encoding(encoding, 1)->make_reader(type_codecs(), pool_)) {}

void PacketChecker::inspect(Bytes packet) {
  StateHeader header;
  StateBody body;
  if (!decode(packet, header, body)) return;
  const rep_tick tick = history_->tick - static_cast<std::uint16_t>(history_->tick - header.tick);
  for (const Update& update : body.updates) check(update, tick);
  for (const StateFragment& fragment : body.fragments) collect(fragment, tick - fragment.age);
}

bool PacketChecker::decode(Bytes packet, StateHeader& header, StateBody& body) {
  Error error = reader_->open(packet, header);
  if (!error) error = reader_->read_body(held_, body);
  if (error) failures_->add("session {}: a packet on the wire does not decode: {}", session_, error.message);
  return !error;
}

void PacketChecker::collect(const StateFragment& fragment, rep_tick frozen) {
  const auto [found, first] = transfers_.try_emplace({frozen, fragment.lane});
  Transfer& transfer = found->second;
  if (first) transfer = {Buffer(fragment.total), std::vector<bool>(fragment.total), fragment.total};
  if (transfer.missing == 0) return;
  for (std::size_t i = 0; i < fragment.bytes.size(); ++i) {
    transfer.bytes.at(fragment.offset + i) = fragment.bytes[i];
    transfer.missing -= transfer.heard[fragment.offset + i] ? 0 : 1;
    transfer.heard[fragment.offset + i] = true;
  }
  StateHeader header;
  StateBody body;
  if (transfer.missing != 0 || !decode(transfer.bytes, header, body)) return;
  for (const Update& update : body.updates) check(update, frozen);
}

void PacketChecker::check(const Update& update, rep_tick tick) {
  if (held_.find(update.slot) == nullptr) held_.add(update.slot);
  if (update.form == Update::Form::Destroyed || update.form == Update::Form::OutOfView) {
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

}  // namespace property
