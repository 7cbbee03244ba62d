// Nested values from the network that are too deep, too many or too large for their few bytes. Each must be refused by
// the reader of FlatBuffers, of packed bodies or of patches, before it has taken much memory or time.
#include <flatbuffers/flatbuffer_builder.h>
#include <gmock/gmock.h>
#include <replicate/schema.h>

#include "codec/message/table.h"
#include "codec/packed/patches.h"
#include "codec/packed/whole_values.h"
#include "codec/value/collection.h"

namespace replicate::impl {
namespace {

using testing::HasSubstr;
using Offset = flatbuffers::Offset<void>;

// Each table has one field, so that a test can write any of them by hand.
constexpr std::string_view kSchema = R"(
  include "replicate.fbs";
  struct Block { words: [ulong:1000]; }
  table Part { block: Block; }
  table Heavy { part: Part; }
  struct Slab { words: [ulong:8191]; }
  table SlabPart { slab: Slab; }
  table Vast { part: SlabPart; }
  table Pair { key: ubyte (key); }
  table Line { text: string; }
  table Blob { bytes: [ubyte]; }
  table Chain (command) { next: Chain; }
  table Tree (command) { children: [Tree]; }
  table Pairs (command) { pairs: [Pair] (max_length: 5); }
  table Load (command) { entries: [Heavy]; }
  table VastLoad (command) { entries: [Vast]; }
  table Greeting (hello) { entries: [Heavy]; }
  table News (event) { entries: [Heavy]; }
  table Lines (command) { entries: [Line]; }
  table Blobs (command) { entries: [Blob]; }
)";

class NestedLimits : public testing::Test {
 protected:
  NestedLimits() { EXPECT_EQ(schema.parse(kSchema).message(), ""); }

  const Type& type(std::string_view name) const { return *schema.handle()->model->find(schema.find(name)->type); }

  Offset table_with(Offset field) {
    const flatbuffers::uoffset_t start = builder.StartTable();
    builder.AddOffset(flatbuffers::FieldIndexToOffset(0), field);
    return {builder.EndTable(start)};
  }
  Offset repeated(Offset entry, std::size_t count) { return builder.CreateVector(std::vector(count, entry)).Union(); }

  // These three return the error, and start the next input afresh.
  std::string read(std::string_view name, Offset root) {
    builder.Finish(root);
    const Error error = value.read(type(name), {builder.GetBufferPointer(), builder.GetSize()});
    builder.Clear();
    return error.message;
  }
  std::string unpack(std::string_view name) {
    const Buffer bytes = take_bits();
    BitReader in(bytes);
    return value.unpack(type(name), in, SIZE_MAX).message;
  }
  std::string patch(std::string_view name) {
    const Buffer bytes = take_bits();
    BitReader in(bytes);
    patched.assign(type(name).layout, type(name).layout.defaults.data());
    read_patch(in, type(name).layout.variables.front(), patched.get());
    return in.ok() ? "" : "refused";
  }

  replicate::Schema schema;
  flatbuffers::FlatBufferBuilder builder;
  BitWriter bits;
  TableValue value;
  OwnedStruct patched;

 private:
  Buffer take_bits() {
    const Bytes bytes = bits.finish();
    Buffer copy(bytes.begin(), bytes.end());
    bits = {};
    return copy;
  }
};

TEST_F(NestedLimits, AFlatBufferNests32DeepAndNoDeeper) {
  const auto chain = [&](int depth) {
    Offset link = table_with({});
    for (int i = 0; i < depth; ++i) link = table_with(link);
    return read("Chain", link);
  };
  EXPECT_EQ(chain(32), "");
  EXPECT_THAT(chain(33), HasSubstr("more than 32 deep"));
  EXPECT_THAT(chain(100'000), HasSubstr("more than 32 deep"));
}

TEST_F(NestedLimits, APackedBodyNests32DeepAndNoDeeper) {
  const auto chain = [&](int depth) {
    for (int i = 0; i < depth; ++i) bits.put_bit(true);
    bits.put_bit(false);
    return unpack("Chain");
  };
  EXPECT_EQ(chain(32), "");
  EXPECT_THAT(chain(33), HasSubstr("Chain.next"));
  EXPECT_THAT(chain(1'000'000), HasSubstr("Chain.next"));
}

// Each level adds an entry to its box, and then patches that entry's own box.
TEST_F(NestedLimits, PatchesNest32DeepAndNoDeeper) {
  const auto chain = [&](int depth) {
    for (int i = 0; i < depth; ++i) {
      bits.put(0b10, 2);  // Not the whole box, and a length of 1.
      bits.put_number(2, 0);
      bits.put_unary(1);  // A whole entry, which is empty.
      bits.put_bit(false);
      bits.put_unary(0);  // A patch of its first variable.
      bits.put_number(1, 1);
    }
    bits.put(0b01, 2);  // The whole box, which is empty.
    for (int i = 0; i < depth; ++i) bits.put_number(0, 1);
    return patch("Chain");
  };
  EXPECT_EQ(chain(32), "");
  EXPECT_EQ(chain(33), "refused");
  EXPECT_EQ(chain(100'000), "refused");
}

TEST_F(NestedLimits, APackedMapMayNotPassItsLimitOrRepeatAKey) {
  const auto map = [&](std::initializer_list<unsigned> keys) {
    bits.put(keys.size(), 3);
    for (const unsigned key : keys) bits.put(key, 8);
    return unpack("Pairs");
  };
  EXPECT_EQ(map({1, 2, 3, 4, 5}), "");
  EXPECT_THAT(map({1, 2, 3, 4, 5, 6}), HasSubstr("Pairs.pairs"));
  EXPECT_THAT(map({1, 2, 1}), HasSubstr("Pairs.pairs"));
}

TEST_F(NestedLimits, APatchMayNotTakeAMapPastItsLimit) {
  const auto add = [&](std::uint32_t count) {
    bits.put_bit(false);
    bits.put_number(count, 0);
    for (std::uint32_t key = 0; key < count; ++key) {
      bits.put_unary(1);
      bits.put(key, 8);
    }
    return patch("Pairs");
  };
  EXPECT_EQ(add(5), "");
  EXPECT_EQ(add(6), "refused");
}

TEST_F(NestedLimits, ALengthGetsNoMemoryUnlessItsEntriesFollow) {
  bits.put_number(65'535, 2);
  EXPECT_THAT(unpack("Load"), HasSubstr("cut short"));
  EXPECT_EQ(collection_at(value.get()), nullptr);
  for (const bool whole : {false, true}) {
    bits.put_bit(whole);
    bits.put_number(65'535, 2);
    bits.put_number(0, 0);
    EXPECT_EQ(patch("Load"), "refused");
    EXPECT_EQ(collection_at(patched.get()), nullptr);
  }
}

// Each entry counts for 65,632 bytes. In 32 bits, that of 65,535 entries would wrap round to 6 MB.
TEST_F(NestedLimits, MemoryBeyondFourGigabytesDoesNotWrapRoundToPassTheLimit) {
  EXPECT_THAT(read("VastLoad", table_with(repeated(table_with({}), 65'535))), HasSubstr("past the limit of 8388608"));
}

// An entry whose part is absent would take one bit, and 8 kB of memory.
TEST_F(NestedLimits, EntriesThatTakeMuchMemoryMustTakeManyBits) {
  const auto load = [&](std::uint32_t count, std::size_t bits_each) {
    bits.put_number(count, 2);
    for (std::size_t i = 0; i < count * bits_each; ++i) bits.put_bit(false);
    return unpack("Load");
  };
  EXPECT_EQ(load(100, 126), "");
  EXPECT_GT(value.size(), 800'000);
  EXPECT_THAT(load(100, 120), HasSubstr("cut short"));
  EXPECT_THAT(load(5000, 126), HasSubstr("passes the limit of 8388608"));
  EXPECT_EQ(collection_at(value.get()), nullptr);
}

TEST_F(NestedLimits, ASharedTableCountsForItsMemoryEachTime) {
  EXPECT_EQ(read("Load", table_with(repeated(table_with({}), 100))), "");
  EXPECT_GT(value.size(), 800'000);
  EXPECT_THAT(read("Load", table_with(repeated(table_with({}), 5000))), HasSubstr("8388608 bytes in memory"));
  EXPECT_EQ(collection_at(value.get()), nullptr);
}

TEST_F(NestedLimits, AHelloMayTakeTheLeastMemoryAndAnEventTheMost) {
  const auto load = [&](std::string_view name, std::size_t count) {
    return read(name, table_with(repeated(table_with({}), count)));
  };
  EXPECT_EQ(load("Greeting", 30), "");
  EXPECT_THAT(load("Greeting", 35), HasSubstr("262144 bytes in memory"));
  EXPECT_EQ(load("News", 4000), "");
  EXPECT_THAT(load("News", 5000), HasSubstr("33554432 bytes in memory"));
}

// Read in full, this would be 4 to the power of 30 tables.
TEST_F(NestedLimits, SharedTablesCannotMultiplyTheWork) {
  Offset tree = table_with({});
  for (int depth = 0; depth < 30; ++depth) tree = table_with(repeated(tree, 4));
  EXPECT_THAT(read("Tree", tree), HasSubstr("Tree.children"));
}

TEST_F(NestedLimits, NorCanSharedVectors) {
  const auto blobs = [&](std::size_t count) {
    const Offset bytes = builder.CreateVector(std::vector<std::uint8_t>(10'000)).Union();
    return read("Blobs", table_with(repeated(table_with(bytes), count)));
  };
  EXPECT_EQ(blobs(1), "");
  EXPECT_THAT(blobs(100), HasSubstr("too many shared elements"));
}

// The host holds a client's unread messages to a limit by these sizes.
TEST_F(NestedLimits, ASharedStringCountsForEachCopy) {
  const auto lines = [&](std::size_t count) {
    const Offset text = builder.CreateString(std::string(5000, 'a')).Union();
    return read("Lines", table_with(repeated(table_with(text), count)));
  };
  EXPECT_EQ(lines(200), "");
  EXPECT_GT(value.size(), 1'000'000);
  EXPECT_THAT(lines(300), HasSubstr("too much shared text"));
}

}  // namespace
}  // namespace replicate::impl
