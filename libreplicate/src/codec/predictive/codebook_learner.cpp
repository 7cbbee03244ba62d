#include "codec/predictive/codebook_learner.h"

namespace replicate::impl {
namespace {

// After a training on a full window, the learner wants so many deltas a send: if it found a better code, and if not.
constexpr std::uint32_t kWantedWhileChanging = 8;
constexpr std::uint32_t kLeastWanted = 2;
// A block's *window* is the most deltas that it is trained on. Each takes about 240 bytes, so the blocks share a total.
constexpr std::size_t kLongestWindow = 2048;
constexpr std::size_t kShortestWindow = 128;
constexpr std::size_t kAllWindows = 32768;
constexpr std::uint32_t kSendsBetweenCodebooks = 8;

}  // namespace

CodebookLearner::CodebookLearner(const std::vector<TypeCodec>& type_codecs)
    : type_codecs_(&type_codecs), changes_(type_codecs.size(), UpdateWriter::Values::LowBitsUnlessSmooth) {}

void CodebookLearner::observe(const ChangeRecord& record, const DeltaSpec& spec, Stamp now) {
  const DeltaPlan plan(record, spec, now, changes_, discrete_);
  if (!plan.possible()) return;
  const InterpolationHints hints = hints_of(record, spec, now);
  plan.for_each_block([&](std::uint32_t index, Next next, std::uint32_t /*skipped*/) {
    const std::uint32_t block = plan.layout().first_block + index;
    Learning& learning = blocks_.try_emplace(block, Learning{BlockTrainer(plan.layout().blocks[index])}).first->second;
    if (learning.waiting) return;
    if (index == 0 && hints.any()) learning.trainer.observe(hints);
    learning.trainer.observe(plan, index, next);

    learning.waiting = learning.trainer.size() >= learning.train_at;
    if (learning.waiting) waiting_.push_back(block);
  });
}

void CodebookLearner::learn() {
  if (!waiting_.empty()) {
    train(waiting_.front());
    waiting_.erase(waiting_.begin());
  }
  sends_since_codebook_ = std::min(sends_since_codebook_ + 1, kSendsBetweenCodebooks);
  if (!improved_ || sends_since_codebook_ < kSendsBetweenCodebooks) return;
  newest_ = std::make_shared<Codebook>(*type_codecs_, codes_, newest_->number() + 1);
  improved_ = false;
  sends_since_codebook_ = 0;
}

// A block is trained again when it has been seen four times as often. Once its window is full it starts afresh, so that
// its code follows a game whose motion changes.
void CodebookLearner::train(std::uint32_t block) {
  Learning& learning = blocks_.at(block);
  learning.waiting = false;
  const std::size_t window = std::clamp(kAllWindows / blocks_.size(), kShortestWindow, kLongestWindow);
  const bool full = learning.train_at >= window;
  codes_.resize(std::max<std::size_t>(codes_.size(), block + 1));
  std::optional<BlockCode> better = learning.trainer.train(codes_[block] ? *codes_[block] : Codebook::default_code());
  if (better) {
    codes_[block] = std::make_shared<BlockCode>(std::move(*better));
    improved_ = true;
  }
  if (full) wanted_ = better ? kWantedWhileChanging : kLeastWanted;
  if (better && !full) wanted_ = kMostWanted;
  if (full) learning.trainer.clear();
  learning.train_at = std::min(4 * learning.train_at, window);
  learning.trainer.reserve(learning.train_at);
}

}  // namespace replicate::impl
