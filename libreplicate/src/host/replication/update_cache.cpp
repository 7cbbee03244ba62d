#include "host/replication/update_cache.h"

#include "codec/predictive/recipient.h"

namespace replicate::impl {
namespace {

constexpr std::size_t kMostLines = 1U << 15U;

}  // namespace

// Rounds an age above 4 up to the next of 6, 8, 12, 16, 24 and so on.
Stamp UpdateCache::round_age(Stamp age) const {
  if (predicts_ || age <= kExactAge) return age;
  const Stamp unit = Stamp{1} << (bit_width(age - 1) - 2);
  return (age + unit - 1) & ~(unit - 1);
}

// Puts the value in its place in a tag, and a hash of it in the low bits, which choose the line.
std::uint64_t UpdateCache::tag_term(std::uint64_t value, unsigned at) {
  return value << at | static_cast<std::uint32_t>((value << (at - kBaseAt)) * 0x9e3779b1U) >> 16U;
}

UpdateCache::UpdateCache(const Store& store, std::unique_ptr<StateWriter> writer, bool predicts)
    : store_(&store), writer_(std::move(writer)), predicts_(predicts) {
  for (Stamp age = 0; age <= kNever; ++age) {
    terms_[age] = tag_term(std::min(round_age(age), kNever), kBaseAt);
    terms_[kNever + 1 + age] = tag_term(std::min(round_age(age), kNever), kConfirmedAt);
  }
  finder_.terms_ = terms_.data();
}

void UpdateCache::start_tick(Stamp now, std::size_t view_size) {
  finder_.now_ = now;
  writer_->start_tick(now);
  serial_ += kFirstSerial;
  // Neighbouring clients are served in turn, so the updates that are worth keeping are those of a few views.
  const std::size_t lines = std::min(std::bit_ceil(8 * view_size + 1), kMostLines);
  if (serial_ == 0 || lines != lines_.size()) {
    lines_ = std::vector<Line>(lines);
    finder_.lines_ = lines_.data();
    finder_.mask_ = lines - 1;
    serial_ = kFirstSerial;
  }
  for (Stamp age = 0; age <= kNever; ++age) terms_[age] = terms_[age] % kFirstSerial + serial_;
}

void UpdateCache::select(Recipient* recipient) {
  writer_->select(recipient);
  if (recipient == nullptr) return;
  finder_.codebook_ = std::uint64_t{recipient->codebook()->number()} << 32U;
  finder_.ages_ = recipient->codebook()->ages();
}

void UpdateCache::encode_steady(std::span<SteadyRequest> requests) {
  const Finder finder = finder_;
  writer_->encode_steady(requests);
  for (SteadyRequest& request : requests) {
    if (request.size > kSmall || finder.now_ - request.held.newest >= kNever || finder.now_ <= kNever) request.size = 0;
    if (request.size == 0) continue;
    const Key key = finder.steady_key(request.object, request.held.newest, request.held.ticks);
    finder.line(key) = {SteadyDelta{request.bits, request.size}.encoded(), key};
  }
}

// Handles full updates, the fields of owners and teams, objects that have rested, and objects with vectors. It moves
// both ticks to ones that more clients share, and caches the result where Finder does not look.
EncodedUpdate UpdateCache::get_irregular(Index object, DeltaSpec spec) {
  const Stamp now = finder_.now_;
  const ChangeRecord record = store_->record(object);
  const RecordHead& head = record.head();
  // An object with vectors or collections is not rounded, because an older tick could bring very many more elements.
  const bool exact = !record.type_codec().indirect.empty();
  for (Stamp* stamp : {&spec.base, &spec.confirmed}) {
    // A partial delta names its base, which must be the very tick that the client was last sent.
    if (*stamp == 0 || (predicts_ && stamp == &spec.base && spec.confirmed != 0)) continue;
    // Nothing changed while the object rested, so all clients that have it from any tick of that rest need the same
    // update. The last tick of the rest stands for them all.
    if (spec.access == FieldAccess::Public && *stamp >= head.rested) *stamp = std::max(*stamp, head.woke - 1);
    if (!exact && round_age(now - *stamp) < now) *stamp = now - round_age(now - *stamp);
  }
  if (predicts_ && spec.base != 0) spec.base = std::max(spec.base, spec.confirmed);
  spec.confirmed = std::min(spec.confirmed, spec.base);
  // The sample of a rest stands for any other of it in the same way, but it gives no velocity then.
  if (spec.held.newest < spec.confirmed) spec.held = {spec.confirmed, static_cast<std::uint16_t>(spec.held.ticks & 1U)};
  spec.held.ticks = relevant_samples(spec.held.ticks, finder_.ages_);
  spec.track = &store_->track(object);
  const Stamp oldest = spec.confirmed != 0 ? spec.confirmed : spec.base;
  if (oldest != 0 && now - oldest >= kNever) return writer_->encode(record, store_->id(object), spec);
  const auto age = [&](Stamp stamp) { return stamp != 0 ? now - stamp : kNever; };
  const std::uint64_t tag = serial_ + kUnfindable + tag_term(age(spec.base), kBaseAt) +
                            tag_term(age(spec.confirmed), kConfirmedAt) +
                            tag_term(static_cast<std::uint64_t>(spec.access), kSightAt) + object;
  const Key key{tag, spec.held.ticks != 0 ? finder_.codebook_ | (now - spec.held.newest) << 16U | spec.held.ticks : 0};
  Line& line = finder_.line(key);
  if (line.key != key) line = {writer_->encode(record, store_->id(object), spec), key};
  return line.encoded;
}

}  // namespace replicate::impl
