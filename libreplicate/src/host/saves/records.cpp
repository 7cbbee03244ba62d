#include "host/saves/records.h"

#include <algorithm>
#include <map>
#include <span>
#include <type_traits>

namespace replicate::impl {
namespace {

// A record holds at most this many bytes of each of its lists.
constexpr std::size_t kPieceBytes = 1U << 20U;

class RecordWriter {
 public:
  explicit RecordWriter(RecordFile& file) : file_(&file) {}

  void write(const SaveContents& all) {
    finish(saved::CreateStart(builder_, all.tick, all.in_step, all.last_connection, all.extent));
    in_pieces([&] {
      const auto schema = piece(all.schema);
      const auto data = piece(all.data);
      const auto generations = piece(all.generations);
      const auto free = piece(all.free);
      const auto destroyed = piece(all.destroyed);
      const auto rules = piece(all.rules);
      const auto team_visibility = piece(all.team_visibility);
      const auto reparented = piece(all.reparented);
      finish(
          saved::CreateLists(builder_, schema, data, generations, free, destroyed, rules, team_visibility, reparented));
    });
    for (const SavedObjects& objects : all.objects) in_pieces([&] { write_piece(objects); });
    for (const SavedUser& user : all.users) in_pieces([&] { write_piece(user); });
    finish(saved::CreateEnd(builder_, records_));
  }

 private:
  template <class T>
  using Stored = flatbuffers::Vector<std::conditional_t<std::is_scalar_v<T>, T, const T*>>;

  // Calls `write_piece` until it has taken the last piece of each of its lists.
  template <class WritePiece>
  void in_pieces(WritePiece write_piece) {
    piece_ = 0;
    for (more_ = true; std::exchange(more_, false); ++piece_) write_piece();
  }

  template <class T>
  flatbuffers::Offset<Stored<T>> piece(const std::vector<T>& list) {
    constexpr std::size_t kMost = kPieceBytes / sizeof(T);
    const std::size_t first = piece_ * kMost;
    if (first >= list.size()) return {};
    const std::size_t count = std::min(kMost, list.size() - first);
    more_ = more_ || first + count < list.size();
    if constexpr (std::is_scalar_v<T>) {
      return builder_.CreateVector(&list[first], count);
    } else {
      return builder_.CreateVectorOfStructs(&list[first], count);
    }
  }

  void write_piece(const SavedObjects& objects) {
    const auto indices = piece(objects.indices);
    const auto values = piece(objects.values);
    finish(saved::CreateObjects(builder_, objects.type, objects.spawned, indices, values));
  }

  void write_piece(const SavedUser& user) {
    const auto key = builder_.CreateVector(offset_by(user.key.data(), 0), user.key.size());
    const auto owned = piece(user.owned);
    const auto overrides = piece(user.overrides);
    finish(saved::CreateUser(builder_, key, user.team, user.space, owned, overrides));
  }

  template <class Table>
  void finish(flatbuffers::Offset<Table> content) {
    builder_.Finish(saved::CreateRecord(builder_, saved::ContentTraits<Table>::enum_value, content.Union()));
    file_->write({builder_.GetBufferPointer(), builder_.GetSize()});
    builder_.Clear();
    ++records_;
  }

  RecordFile* file_;
  flatbuffers::FlatBufferBuilder builder_;
  std::uint64_t records_ = 0;
  std::size_t piece_ = 0;
  bool more_ = false;  // One of the lists goes on beyond this piece.
};

template <class Stored, class List>
void append(const flatbuffers::Vector<Stored>* piece, List& list) {
  if (piece == nullptr || piece->size() == 0) return;
  const std::size_t before = list.size();
  list.resize(before + piece->size());
  std::memcpy(static_cast<void*>(&list[before]), piece->Data(), piece->size() * sizeof(list[0]));
}

class RecordReader {
 public:
  RecordReader(RecordFile& file, SaveContents& contents) : file_(&file), all_(&contents) {}

  Error read() {
    for (std::uint64_t count = 0;; ++count) {
      if (Error error = file_->read(buffer_)) return error;
      flatbuffers::Verifier verifier(buffer_.data(), buffer_.size());
      if (!saved::VerifyRecordBuffer(verifier)) return file_->damaged("a record is malformed");
      const saved::Record& record = *saved::GetRecord(buffer_.data());
      if ((count == 0) != (record.content_type() == saved::Content::Start))
        return file_->damaged("a record is out of place");
      if (const saved::End* end = record.content_as_End()) {
        if (end->records() != count) return file_->damaged("it has lost or gained a record");
        return file_->at_end() ? Error{} : file_->damaged("it goes on after its end");
      }
      if (!take(record)) return file_->damaged("a record is of an unknown kind");
    }
  }

 private:
  bool take(const saved::Record& record) {
    if (const saved::Start* start = record.content_as_Start()) {
      all_->tick = start->tick();
      all_->in_step = start->in_step();
      all_->last_connection = start->last_connection();
      all_->extent = start->extent();
    } else if (const saved::Lists* lists = record.content_as_Lists()) {
      append(lists->schema(), all_->schema);
      append(lists->data(), all_->data);
      append(lists->generations(), all_->generations);
      append(lists->free(), all_->free);
      append(lists->destroyed(), all_->destroyed);
      append(lists->rules(), all_->rules);
      append(lists->team_visibility(), all_->team_visibility);
      append(lists->reparented(), all_->reparented);
    } else if (const saved::Objects* piece = record.content_as_Objects()) {
      const auto [place, is_new] = place_of_type_.try_emplace(piece->type(), all_->objects.size());
      if (is_new) all_->objects.push_back({piece->type(), piece->spawned()});
      append(piece->indices(), all_->objects[place->second].indices);
      append(piece->values(), all_->objects[place->second].values);
    } else if (const saved::User* given = record.content_as_User()) {
      SavedUser& user = all_->users.emplace_back(SavedUser{{}, given->team(), given->space()});
      append(given->key(), user.key);
      append(given->owned(), user.owned);
      append(given->overrides(), user.overrides);
    } else {
      return false;
    }
    return true;
  }

  RecordFile* file_;
  SaveContents* all_;
  Buffer buffer_;
  std::map<std::uint32_t, std::size_t> place_of_type_;  // In SaveContents::objects.
};

}  // namespace

void write_records(const SaveContents& contents, RecordFile& file) { RecordWriter(file).write(contents); }

Error read_records(RecordFile& file, SaveContents& contents) { return RecordReader(file, contents).read(); }

}  // namespace replicate::impl
