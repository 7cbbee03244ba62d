#include "sim/property/wiretap.h"

namespace property {
namespace {

using namespace rep::impl;

const std::vector<TypeCodec>& type_codecs() {
  static const std::vector<TypeCodec> all = make_type_codecs(*test_schema().handle()->model);
  return all;
}

}  // namespace

Wiretap::Wiretap(rep_encoding encoding, Stay stay, const History& history, Findings& findings)
    : stay_(stay),
      history_(&history),
      findings_(&findings),
      pool_(type_codecs()),
      reader_(find_encoding(encoding)->make_reader(type_codecs(), pool_)) {}

void Wiretap::hear(Bytes packet) {
  StateHeader header;
  StateBody body;
  if (!decode(packet, header, body)) return;
  const rep_tick tick = history_->tick - static_cast<std::uint16_t>(history_->tick - header.tick);
  for (const Update& update : body.updates) judge(update, tick);
  for (const StateFragment& fragment : body.fragments) collect(fragment, tick - fragment.age);
}

bool Wiretap::decode(Bytes packet, StateHeader& header, StateBody& body) {
  Error error = reader_->open(packet, header);
  if (!error) error = reader_->read_body(held_, body);
  if (error) findings_->add("stay {}: a packet on the wire does not decode: {}", stay_, error.message);
  return !error;
}

void Wiretap::collect(const StateFragment& fragment, rep_tick frozen) {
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
  for (const Update& update : body.updates) judge(update, frozen);
}

void Wiretap::judge(const Update& update, rep_tick tick) {
  if (held_.find(update.slot) == nullptr) held_.add(update.slot);
  if (update.form == Update::Form::Destroyed || update.form == Update::Form::OutOfView) {
    held_[update.slot] = {};
    lives_.erase(update.slot);
    return;
  }
  const Life*& life = lives_[update.slot];
  if (update.form == Update::Form::Full) life = history_->find(update.id);
  if (life == nullptr) return findings_->add("stay {}: slot {} names no object in tick {}", stay_, update.slot, tick);
  held_[update.slot] = {update.type_codec, update.state};
  take_digest(life->type(), update.state.value(), digest_);
  if (life->shows(stay_, tick, digest_)) return;
  findings_->add("stay {}: on the wire, {}", stay_, life->difference(stay_, tick, digest_));
}

}  // namespace property
