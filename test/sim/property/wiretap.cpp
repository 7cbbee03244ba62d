#include "sim/property/wiretap.h"

namespace property {
namespace {

using namespace rep::impl;

const std::vector<Plan>& plans() {
  static const std::vector<Plan> all = make_plans(*test_schema().handle()->model);
  return all;
}

}  // namespace

Wiretap::Wiretap(rep_encoding encoding, Stay stay, const History& history, Findings& findings)
    : stay_(stay),
      history_(&history),
      findings_(&findings),
      pool_(plans()),
      reader_(make_state_reader(encoding, plans(), pool_)) {}

void Wiretap::hear(Bytes packet) {
  StateHeader header;
  StateBody body;
  if (!decode(packet, header, body)) return;
  const rep_tick tick = history_->tick - static_cast<std::uint16_t>(history_->tick - header.tick);
  for (const Update& update : body.updates) judge(update, tick);
  for (const Part& part : body.parts) collect(part, tick - part.age);
}

bool Wiretap::decode(Bytes packet, StateHeader& header, StateBody& body) {
  Error error = reader_->open(packet, header);
  if (!error) error = reader_->read_body(held_, body);
  if (error) findings_->add("stay {}: a packet on the wire does not decode: {}", stay_, error.message);
  return !error;
}

void Wiretap::collect(const Part& part, rep_tick frozen) {
  const auto [found, first] = transfers_.try_emplace({frozen, part.lane});
  Transfer& transfer = found->second;
  if (first) transfer = {Buffer(part.total), std::vector<bool>(part.total), part.total};
  if (transfer.missing == 0) return;
  for (std::size_t i = 0; i < part.bytes.size(); ++i) {
    transfer.bytes.at(part.offset + i) = part.bytes[i];
    transfer.missing -= transfer.heard[part.offset + i] ? 0 : 1;
    transfer.heard[part.offset + i] = true;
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
  held_[update.slot] = {update.plan, update.image};
  take_digest(life->type(), update.image.value(), digest_);
  if (life->shows(stay_, tick, digest_)) return;
  findings_->add("stay {}: on the wire, {}", stay_, life->difference(stay_, tick, digest_));
}

}  // namespace property
