// Joins several listening links, the shards, into one whose socket work and encryption run on the host's workers. The
// first poll of a frame has all shards receive in parallel, and the flush has them all send in parallel. In between,
// the host's thread only reads and writes queues.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "link/link.h"

namespace replicate::impl {

constexpr std::size_t kMaxShards = 64;

// Opens the listening link of one shard. It must log only through the options given here.
using OpenShard = std::function<Error(std::size_t index, const LinkOptions& options, std::unique_ptr<Link>& link)>;

// Opens `count` shards, which must be at most kMaxShards, and joins them.
//
// Only one thread may use the resulting link, and the shards' log lines are written on that thread. A shard is used by
// one thread at a time. It must share no changing state with another shard, and must keep its Peer numbers below 2^58.
Error listen_in_shards(std::size_t count, const LinkOptions& options, const OpenShard& open,
                       std::unique_ptr<Link>& link);

}  // namespace replicate::impl
