// A message's packed form holds exactly what its FlatBuffer does, and the reader makes the same checks.
#include <array>
#include <limits>
#include <random>

#include <gmock/gmock.h>

#include "codec/message/message_encoder.h"
#include "values.net.h"

namespace replicate::impl {
namespace {

namespace net = values::net;

const Schema& schema() { return *net::schema().handle()->model; }

template <class T>
const Type& type_of() {
  return *schema().find(Traits<T>::type);
}

Buffer copy_of(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

template <class T>
OutgoingMessage pack(const T& value, const envelope::Message& head = {}) {
  std::vector<const Variable*> clamped;
  return MessageEncoder(schema()).pack(type_of<T>(), &value, head, clamped);
}

// Holds random bits in every number, so most are out of range, and some are not finite.
struct RandomParcel {
  explicit RandomParcel(std::uint64_t seed) : random(seed) {
    const std::array<Text, 5> texts{"", "one", "héllo", "far too long for any", "a\xff"};
    for (Text& word : words) word = texts[random() % texts.size()];
    for (std::int16_t& number : numbers) number = static_cast<std::int16_t>(random() % 300 - 150);
    for (net::Padded& load : loads) load = {static_cast<std::uint8_t>(random() % 12), real()};
    parcel.flag = random() % 2 == 0;
    parcel.level = static_cast<std::uint8_t>(random() % 13);
    parcel.big = static_cast<std::int64_t>(random());
    parcel.huge = random();
    parcel.exact = real();
    parcel.colour = static_cast<net::Colour>(random() % 8 - 2);
    parcel.mood = static_cast<net::Mood>(random() % 10);
    parcel.at = {real(), real()};
    parcel.turn = {real(), real(), real(), real()};
    parcel.nested.corners[1] = {real(), real()};
    const std::uint64_t id = random();
    parcel.chest = {id >> random() % 64};
    parcel.text = texts[random() % texts.size()];
    parcel.numbers = std::span<const std::int16_t>(numbers).first(random() % 6);
    parcel.loads = std::span<const net::Padded>(loads).first(random() % 5);
    parcel.words = std::span<const Text>(words).first(random() % 5);
  }

  float real() {
    const auto bits = static_cast<std::uint32_t>(random());
    if (bits % 16 == 0) return std::numeric_limits<float>::quiet_NaN();
    return bits % 16 == 1 ? std::bit_cast<float>(bits) : static_cast<float>(bits % 20001) / 1000 - 10;
  }

  std::mt19937_64 random;
  std::array<std::int16_t, 5> numbers{};
  std::array<net::Padded, 4> loads{};
  std::array<Text, 4> words;
  net::Parcel parcel;
};

TEST(PackedMessage, GivesTheSameValuesAndCorrectionsAsItsFlatBuffer) {
  const Type& type = type_of<net::Parcel>();
  MessageEncoder encoder(schema());
  BatchReader reader(schema());
  TableWriter writer;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    SCOPED_TRACE(seed);
    const RandomParcel source(seed);
    std::vector<const Variable*> clamped_in_table;
    std::vector<const Variable*> clamped_in_packing;
    const Buffer table = copy_of(writer.write_message(type, &source.parcel, clamped_in_table));
    OutgoingMessage message = encoder.pack(type, &source.parcel, {}, clamped_in_packing);
    ASSERT_THAT(clamped_in_packing, testing::UnorderedElementsAreArray(clamped_in_table));
    ASSERT_GE(message.table_size, table.size());

    TableValue from_table;
    Envelope item;
    ASSERT_FALSE(from_table.read(type, table));
    ASSERT_FALSE(reader.open({message.packed}, Kind::Command, table.size()));
    ASSERT_FALSE(reader.next(item));
    const Buffer expected = copy_of(writer.write_valid_message(type, from_table.get()));
    ASSERT_EQ(copy_of(writer.write_valid_message(type, std::get<envelope::Message>(item).unpacked->get())), expected);

    encoder.prepare(message, MessageForm::Envelopes);
    ASSERT_FALSE(read_envelope(message.envelope, item));
    ASSERT_EQ(copy_of(std::get<envelope::Message>(item).body), table);
  }
}

TEST(PackedMessage, WhateverDamagedBitsGiveWouldPassAsAFlatBuffer) {
  const Type& type = type_of<net::Parcel>();
  BatchReader reader(schema());
  TableWriter writer;
  int refused = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Buffer packed = pack(RandomParcel(seed).parcel).packed;
    for (std::size_t bit = 0; bit < 8 * packed.size(); ++bit) {
      Buffer damaged = packed;
      damaged[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
      Envelope item;
      if (reader.open({damaged}, Kind::Command, 1000) || reader.next(item)) {
        ++refused;
        continue;
      }
      const Bytes table = writer.write_valid_message(type, std::get<envelope::Message>(item).unpacked->get());
      ASSERT_EQ(TableValue().read(type, table).message, "") << seed << " " << bit;
    }
  }
  EXPECT_GT(refused, 500);
}

TEST(PackedMessage, AFewBitsCannotStandForMoreMemoryThanTheLimit) {
  const std::vector<Text> pages(1000);
  const Buffer packed = pack(net::Book{.pages = pages}).packed;
  BatchReader reader(schema());
  Envelope item;
  ASSERT_FALSE(reader.open({packed}, Kind::Event, 2 * packed.size()));
  EXPECT_EQ(reader.next(item).code, REP_OVER_LIMIT);
}

TEST(PackedMessage, KeepsTheMomentThatItsSenderShowed) {
  const envelope::Message head{0, rep_ticket{1} << 40U, rep_tick{1} << 51U, {}, 0.3F, {{rep_id{3} << 32U | 9U, 5.7F}}};
  const Buffer packed = pack(net::Parcel{}, head).packed;
  BatchReader reader(schema());
  Envelope item;
  ASSERT_FALSE(reader.open({packed}, Kind::Command, 1000));
  ASSERT_FALSE(reader.next(item));
  const auto& read = std::get<envelope::Message>(item);
  EXPECT_EQ(std::pair(read.ticket, read.tick), std::pair(head.ticket, head.tick));
  EXPECT_NEAR(read.fraction, head.fraction, 0.0002);
  ASSERT_EQ(read.lags.size(), 1U);
  EXPECT_EQ(read.lags[0].id, head.lags[0].id);
  EXPECT_NEAR(read.lags[0].ticks, head.lags[0].ticks, 0.0002);
}

}  // namespace
}  // namespace replicate::impl
