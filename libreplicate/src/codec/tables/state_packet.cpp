// The state packet of the tables encoding, which is a State envelope. The host writes it when it flushes a tick, and a
// client reads it at the start of a frame.
//
// Each update is first built as a FlatBuffer of its own, which many clients can share. It is then copied, member by
// member, into each client's packet. An update sends whole fields, and never low bits.
#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/trim.h"
#include "codec/message/protocol.h"
#include "codec/message/table.h"
#include "codec/state/ack_packet.h"
#include "codec/state/state_reader.h"
#include "codec/state/state_writer.h"
#include "codec/tables/notes.h"
#include "codec/tables/tables.h"
#include "codec/tables/update_values.h"

namespace replicate::impl {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;
template <class T>
using Offsets = std::vector<flatbuffers::Offset<T>>;

constexpr std::size_t kByte = 8;
// Making a new writer takes some dozens of allocations, so it is not done to free less memory than this.
constexpr std::size_t kKeptUpdateBytes = 256 * std::size_t{1024};
// An encoded update is an Update table with slot 0. In a packet it gains a slot, an offset and perhaps padding.
constexpr std::size_t kUpdateOverhead = 24 * kByte;

flatbuffers::Offset<protocol::Notes> copy_notes(Builder& builder, const protocol::Notes* notes) {
  if (notes == nullptr) return {};
  Offsets<protocol::Input> inputs;
  for (std::uint32_t i = 0; i < size_of(notes->inputs()); ++i) {
    const protocol::Input& input = *notes->inputs()->Get(i);
    inputs.push_back(protocol::CreateInput(builder, 0, input.type(), add_nested(builder, bytes_of(input.body()))));
  }
  const auto remainders = copy_list(builder, notes->remainders());
  return protocol::CreateNotes(builder, notes->group(), notes->interval(), notes->moving(), notes->awaits_parent(),
                               notes->spawn_index(), notes->age(), notes->events(), remainders,
                               add_list(builder, inputs));
}

class TablesStateWriter final : public StateWriter {
 public:
  void start_tick(Stamp now) override {
    trim_now_and_then();
    now_ = now;
    encoded_updates_.clear();
  }

  EncodedUpdate encode(const ChangeRecord& record, rep_id id, const DeltaSpec& spec) override {
    return encode_as(spec.base == 0 ? protocol::Form::Full : protocol::Form::Delta, record, id, spec, now_);
  }

  EncodedUpdate encode_last(const ChangeRecord& record, const DeltaSpec& spec, Stamp destroyed) override {
    return encode_as(protocol::Form::Destroyed, record, 0, spec, destroyed);
  }

  EncodedUpdate annotate(const EncodedUpdate& update, const UpdateNotes& notes, const Type* input) override {
    update_builder_.Clear();
    const auto added = add_notes(update_builder_, value_writer_, notes, input);
    return keep(copy_update(update_builder_, table_of(update), 0, added));
  }

  EncodedUpdate encode_removal(bool destroyed) override {
    update_builder_.Clear();
    return keep(
        protocol::CreateUpdate(update_builder_, 0, destroyed ? protocol::Form::Destroyed : protocol::Form::OutOfView));
  }

  std::size_t packet_overhead() const override { return 104 * kByte; }
  std::size_t run_overhead(std::size_t count, std::size_t /*slots*/) const override { return count * kUpdateOverhead; }
  std::size_t fragment_overhead(const StateFragment& /*fragment*/) const override { return 60 * kByte; }

  void begin(const StateHeader& header) override {
    header_ = header;
    builder_.Clear();
    updates_.clear();
    fragments_.clear();
  }

  UpdateRun add_run(const UpdateRun& run, std::size_t limit) override {
    const std::span<const ScheduledUpdate> updates = run.updates;
    std::size_t count = 0;
    for (; count < updates.size() && size() + updates[count].encoded.size + kUpdateOverhead <= limit; ++count) {
      const protocol::Update& update = table_of(updates[count].encoded);
      updates_.push_back(copy_update(builder_, update, updates[count].slot, copy_notes(builder_, update.notes())));
    }
    return {updates.first(count)};
  }

  void add_fragment(const StateFragment& fragment) override {
    fragments_.push_back(protocol::CreatePart(builder_, static_cast<std::uint8_t>(fragment.lane), fragment.age,
                                              fragment.total, fragment.offset, add_bytes(builder_, fragment.bytes),
                                              static_cast<std::uint8_t>(fragment.lane >> 8U)));
  }

  void end_bundle() override { header_.ends_bundle = true; }

  std::size_t measure(std::size_t index, const EncodedUpdate& encoded, const TypeCodec* type_codec,
                      std::vector<FieldSize>& fields) const override {
    const protocol::Update& update = table_of(encoded);
    for (std::uint32_t i = 0; type_codec != nullptr && i < size_of(update.fields()); ++i) {
      const Type& type = *type_codec->type;
      const auto field = std::ranges::lower_bound(type.fields, update.fields()->Get(i), {}, &Field::id);
      const auto& table = *flatbuffers::GetRoot<flatbuffers::Table>(update.values()->data());
      fields.push_back({static_cast<std::uint32_t>(field - type.fields.begin()), kByte * field_bytes(table, *field)});
    }
    // The offset of a table is the number of bytes that the builder held when the table ended, and updates are built
    // first. So an update's size is its offset less the one before. A vtable is written after its table, and so counts
    // with the next update.
    return kByte * (updates_[index].o - (index != 0 ? updates_[index - 1].o : 0));
  }

  std::size_t size() const override {
    return (builder_.GetSize() + (updates_.size() + fragments_.size()) * sizeof(flatbuffers::uoffset_t)) * kByte +
           packet_overhead();
  }

  Bytes finish() override {
    const auto updates = add_list(builder_, updates_);
    const auto fragments = add_list(builder_, fragments_);
    // Bit 16 tells a frame number whose low bits are 0 from no input at all.
    const std::uint32_t consumed = header_.has_input ? header_.input_consumed | 1U << 16U : 0;
    return finish_envelope(builder_,
                           protocol::CreateState(builder_, header_.sequence, header_.tick, consumed,
                                                 static_cast<std::uint8_t>(header_.input_waiting),
                                                 static_cast<std::uint16_t>(header_.round_trip), updates, fragments,
                                                 static_cast<std::uint8_t>(header_.bundle_place), header_.ends_bundle));
  }

 private:
  // Nothing in the writer outlasts a tick. So it can be replaced by a new one, which gives back the memory that a large
  // update or a crowd took.
  void trim_now_and_then() {
    most_lately_ = std::max(most_lately_, encoded_updates_.size());
    if (++ticks_ % kTicksBetweenTrims != 0) return;
    const std::size_t needed = std::exchange(most_lately_, 0);
    if (encoded_updates_.capacity() > std::max(kKeptUpdateBytes, 4 * needed)) *this = TablesStateWriter();
  }

  EncodedUpdate encode_as(protocol::Form form, const ChangeRecord& record, rep_id id, const DeltaSpec& spec,
                          Stamp now) {
    const Type& type = *record.type_codec().type;
    update_builder_.Clear();
    const bool full = spec.base == 0;
    const InterpolationHints hints = hints_of(record, spec, now);
    const auto [ids, values, patches] = update_values_.write(update_builder_, record, spec);
    return keep(protocol::CreateUpdate(update_builder_, 0, form, type.key, full ? id : 0,
                                       static_cast<protocol::Sight>(full ? spec.access : FieldAccess::Public), ids,
                                       values, patches, hints.rests, hints.woke, hints.teleported, hints.ticket));
  }

  // Stores a finished update until the next tick. EncodedUpdate::bits is its offset in `encoded_updates_`.
  EncodedUpdate keep(flatbuffers::Offset<protocol::Update> update) {
    update_builder_.Finish(update);
    const std::size_t at = round_up(encoded_updates_.size(), 8);
    encoded_updates_.resize(at + update_builder_.GetSize());
    std::memcpy(&encoded_updates_[at], update_builder_.GetBufferPointer(), update_builder_.GetSize());
    return {at, static_cast<std::uint32_t>(update_builder_.GetSize() * kByte)};
  }

  const protocol::Update& table_of(const EncodedUpdate& encoded) const {
    return *flatbuffers::GetRoot<protocol::Update>(&encoded_updates_[static_cast<std::size_t>(encoded.bits)]);
  }

  static flatbuffers::Offset<protocol::Update> copy_update(Builder& builder, const protocol::Update& update,
                                                           std::uint32_t slot,
                                                           flatbuffers::Offset<protocol::Notes> notes) {
    const auto patches = copy_patches(builder, update.patches());
    const auto values = add_nested(builder, bytes_of(update.values()));
    const auto fields = copy_list(builder, update.fields());
    return protocol::CreateUpdate(builder, slot, update.form(), update.type(), update.id(), update.sight(), fields,
                                  values, patches, update.rests(), update.woke(), update.teleported(), update.ticket(),
                                  notes);
  }

  Stamp now_ = 0;
  unsigned ticks_ = 0;
  std::size_t most_lately_ = 0;  // The largest size of `encoded_updates_` since the last look at trimming.
  TableWriter value_writer_;
  UpdateValueWriter update_values_;
  Builder update_builder_;
  Buffer encoded_updates_;

  StateHeader header_;
  Builder builder_;
  Offsets<protocol::Update> updates_;
  Offsets<protocol::Part> fragments_;
};

class TablesStateReader final : public StateReader {
 public:
  TablesStateReader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool& pool) : pool_(&pool) {
    for (const TypeCodec& type_codec : type_codecs) type_codecs_.emplace(type_codec.type->key, &type_codec);
  }

  Error open(Bytes packet, StateHeader& header) override {
    const protocol::Envelope* root = verified_envelope(packet);
    state_ = root != nullptr ? root->body_as_State() : nullptr;
    if (state_ == nullptr) return malformed("a state packet is not a valid State envelope");
    header = {state_->sequence(),
              state_->tick(),
              state_->input_consumed() != 0,
              static_cast<std::uint16_t>(state_->input_consumed()),
              std::min<std::uint32_t>(state_->input_waiting(), kMaxFrames),
              state_->round_trip(),
              state_->bundle_place(),
              state_->ends_bundle()};
    return {};
  }

  Error read_body(const SlotStates& held, PacketPlace /*place*/, StateBody& body) override {
    for (std::uint32_t i = 0; i < size_of(state_->updates()); ++i) {
      const protocol::Update& from = *state_->updates()->Get(i);
      if (Error error = read_update(from, state_in(held, from.slot()), body.updates.emplace_back())) return error;
    }
    for (std::uint32_t i = 0; i < size_of(state_->parts()); ++i) {
      const protocol::Part& fragment = *state_->parts()->Get(i);
      const std::uint32_t lane = fragment.lane() | std::uint32_t{fragment.lane_high()} << 8U;
      body.fragments.push_back({lane, fragment.age(), fragment.total(), fragment.offset(), bytes_of(fragment.bytes())});
    }
    return {};
  }

 private:
  Error read_update(const protocol::Update& from, const SlotState& held, Update& update) {
    if (from.slot() >= kMaxSlots || from.form() > protocol::Form::MAX || from.sight() > protocol::Sight::MAX) {
      return malformed("an update has an invalid slot, form or sight");
    }
    update.slot = from.slot();
    if (from.notes() != nullptr) {
      update.notes = std::make_unique<UpdateNotes>();
      const Type* input = held.type_codec != nullptr ? held.type_codec->type->input : nullptr;
      if (Error error = read_notes(*from.notes(), value_reader_, input, *update.notes)) return error;
    }
    if (from.form() >= protocol::Form::Destroyed) {
      update.form = from.form() == protocol::Form::Destroyed ? Update::Form::Destroyed : Update::Form::OutOfView;
      const bool has_last_values = update.form == Update::Form::Destroyed && from.type() != 0;
      if (!has_last_values || held.type_codec == nullptr) return {};
    }
    const auto found = type_codecs_.find(from.type());
    if (found == type_codecs_.end()) return malformed("an update names an unknown type");
    const TypeCodec* type_codec = update.type_codec = found->second;
    update.hints = {from.rests(), from.woke(), from.teleported(), from.ticket()};
    if (from.form() == protocol::Form::Full) {
      update.form = Update::Form::Full;
      update.id = from.id();
      update.access = static_cast<FieldAccess>(from.sight());
      update.state = pool_->make(*type_codec);
    } else if (held.type_codec == nullptr) {
      update.form = Update::Form::Unheld;
      return {};
    } else if (held.type_codec == update.type_codec) {
      update.state = pool_->copy(held.state);
    } else {
      return malformed("a delta is of another type than its object");
    }
    return read_update_values(from, *type_codec->type, update.state.value(), aligned_);
  }

  boost::unordered_flat_map<rep_type, const TypeCodec*> type_codecs_;
  ObjectStatePool* pool_;
  const protocol::State* state_ = nullptr;
  TableValue value_reader_;
  std::vector<std::uint64_t> aligned_;
};

std::unique_ptr<StateReader> make_tables_reader(const std::vector<TypeCodec>& type_codecs, ObjectStatePool& pool) {
  return std::make_unique<TablesStateReader>(type_codecs, pool);
}

}  // namespace

std::unique_ptr<StateWriter> make_tables_writer() { return std::make_unique<TablesStateWriter>(); }

const Encoding kTablesEncoding{.number = REP_ENCODING_TABLES,
                               .least_level = 1,
                               .least_budget = 256,
                               .in_place = false,
                               .make_reader = make_tables_reader,
                               .make_ack_codec = make_tables_ack_codec};

}  // namespace replicate::impl
