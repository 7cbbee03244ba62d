#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "link/link.h"

namespace replicate::impl {

constexpr std::size_t kMaxShards = 64;

// Opens the listening link of one shard. It must log only through the options given here.
using OpenShard = std::function<Error(std::size_t index, const LinkOptions& options, std::unique_ptr<Link>& link)>;

// Makes one listening link of `count` others, at most kMaxShards, whose polls, sends and flushes run on the workers.
//
// The result is for one thread, on which it also writes the shards' log lines. A shard is used by one thread at a time,
// must share nothing that changes with another, and must keep its peers below 2^58.
Error listen_in_shards(std::size_t count, const LinkOptions& options, const OpenShard& open,
                       std::unique_ptr<Link>& link);

}  // namespace replicate::impl
