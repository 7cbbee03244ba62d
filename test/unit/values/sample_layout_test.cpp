// The host keeps up to 128 samples of an object that changes, so no schema may make a sample large.
#include "codec/state/sample_layout.h"

#include <gtest/gtest.h>

#include "samples.net.h"

namespace replicate::impl {
namespace {

template <class T>
std::size_t blocks_in_a_sample() {
  return SampleLayout(*samples::net::schema().handle()->model->find(Traits<T>::type)).size();
}

TEST(SampleLayout, LeavesOutALongArrayOfIntegers) { EXPECT_EQ(blocks_in_a_sample<samples::net::Chunk>(), 16U / 4); }

TEST(SampleLayout, LeavesOutAFieldThatWouldPassTheLimit) {
  EXPECT_EQ(blocks_in_a_sample<samples::net::Terrain>(), 200U / 4 + 1);
}

}  // namespace
}  // namespace replicate::impl
