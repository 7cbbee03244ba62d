// How one send's bytes are divided between messages, updates and fragments.
#include "host/replication/budget_split.h"

#include <gtest/gtest.h>

namespace {

using namespace replicate::impl;

// The least that the packed and the tables encoding can use.
constexpr std::size_t kPacked = 32;
constexpr std::size_t kTables = 256;

TEST(BudgetSplit, MessagesGetHalfOfAnAmpleBudget) {
  for (std::uint64_t send = 0; send < 4; ++send) {
    EXPECT_EQ(share_for_messages(1200, kPacked, 0, send).bytes, 600U);
    EXPECT_FALSE(share_for_messages(1200, kPacked, 0, send).may_save);
  }
}

TEST(BudgetSplit, MessagesAndStateTakeTurnsWhereHalfIsTooLittleForState) {
  EXPECT_EQ(share_for_messages(511, kTables, 0, 0).bytes, 511U);
  EXPECT_EQ(share_for_messages(511, kTables, 0, 1).bytes, 0U);
  EXPECT_EQ(share_for_messages(512, kTables, 0, 1).bytes, 256U);
}

TEST(BudgetSplit, EveryOtherShareHoldsAPieceWhereHalfWouldNot) {
  EXPECT_EQ(share_for_messages(200, kPacked, 0, 0).bytes, Outbox::kLeastPiece);
  EXPECT_EQ(share_for_messages(200, kPacked, 0, 1).bytes, 100U);
}

TEST(BudgetSplit, BytesAreSavedUpOnlyWhereNoShareWouldHoldAPiece) {
  EXPECT_TRUE(share_for_messages(Outbox::kLeastPiece - 1, kPacked, 0, 0).may_save);
  EXPECT_FALSE(share_for_messages(Outbox::kLeastPiece, kPacked, 0, 0).may_save);
  EXPECT_TRUE(share_for_messages(400, kPacked, 9, 0).may_save);
  EXPECT_FALSE(share_for_messages(400, kPacked, 8, 0).may_save);
}

// If the order followed the turns, then under a small budget one of the two would always go second.
TEST(BudgetSplit, EventsAndAnswersEachGoFirstInTheTurnsOfMessages) {
  EXPECT_NE(share_for_messages(40, kPacked, 0, 0).events_first, share_for_messages(40, kPacked, 0, 2).events_first);
}

TEST(BudgetSplit, NothingStarvesAndNoShareExceedsTheRoom) {
  for (const std::size_t least : {kPacked, kTables}) {
    for (std::size_t room = least; room < 2000; ++room) {
      const MessageShare even = share_for_messages(room, least, 0, 0);
      const MessageShare odd = share_for_messages(room, least, 0, 1);
      ASSERT_LE(std::max(even.bytes, odd.bytes), room);
      ASSERT_TRUE(even.bytes >= Outbox::kLeastPiece || (even.may_save && even.bytes != 0)) << room;
      ASSERT_GE(room - odd.bytes, least) << room;
      ASSERT_GE(room - share_beside_fragments(room, least, 0), least) << room;
      ASSERT_GE(share_beside_fragments(room, least, 1), least) << room;
      ASSERT_LE(share_beside_fragments(room, least, 1), room);
    }
  }
}

TEST(BudgetSplit, UpdatesGetHalfBesideFragments) {
  EXPECT_EQ(share_beside_fragments(1200, kPacked, 0), 600U);
  EXPECT_EQ(share_beside_fragments(1200, kPacked, 1), 600U);
}

}  // namespace
