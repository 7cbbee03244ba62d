// Makes the host's codebooks from the deltas that it really sends, so that a game has nothing to tune. After each send
// the host shows it a few of those deltas, and then lets it learn. It runs on the game's thread, and what it learns
// depends on nothing but those deltas.
#pragma once

#include <map>
#include <memory>

#include "codec/predictive/block_trainer.h"

namespace replicate::impl {

class CodebookLearner {
 public:
  explicit CodebookLearner(const std::vector<TypeCodec>& type_codecs);

  // How many deltas it would like to see of this send. It wants many while it is learning, and few once it has learnt.
  std::uint32_t wanted() const { return wanted_; }
  void observe(const ChangeRecord& record, const DeltaSpec& spec, Stamp now);
  // Trains the block that has waited longest for it, if any has, and may then make a new codebook.
  void learn();

  const std::shared_ptr<const Codebook>& default_codebook() const { return default_; }
  const std::shared_ptr<const Codebook>& newest() const { return newest_; }

 private:
  static constexpr std::size_t kFirstTraining = 32;
  static constexpr std::uint32_t kMostWanted = 64;

  struct Learning {
    BlockTrainer trainer;
    std::size_t train_at = kFirstTraining;
    bool waiting = false;  // It is in `waiting_`.
  };

  void train(std::uint32_t block);

  const std::vector<TypeCodec>* type_codecs_;
  std::map<std::uint32_t, Learning> blocks_;  // By index within the blocks of the whole schema.

  std::vector<std::uint32_t> waiting_;  // The blocks that are due to be trained.
  std::uint32_t wanted_ = kMostWanted;
  Codebook::Codes codes_;  // The best so far, which `newest_` may not have yet.
  bool improved_ = false;
  std::uint32_t sends_since_codebook_ = 0;
  std::shared_ptr<const Codebook> default_ = std::make_shared<Codebook>();
  std::shared_ptr<const Codebook> newest_ = default_;
  // Scratch.
  UpdateWriter changes_;
  std::vector<std::uint8_t> discrete_;
};

}  // namespace replicate::impl
