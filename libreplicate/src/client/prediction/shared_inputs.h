// What a client knows of the inputs that steer another's object. With each update the host passes on the input that it
// has just used, and those that are waiting for their steps. Beyond those, the owner is taken to hold the last.
#pragma once

#include <vector>

#include "client/prediction/prediction_history.h"
#include "codec/value/input_rules.h"

namespace replicate::impl {

class SharedInputs {
 public:
  SharedInputs() = default;
  // `inputs` are wire values, and the first is that of this client's input frame `frame`.
  SharedInputs(const Type& type, const std::vector<std::vector<Word>>& inputs, std::uint32_t frame) : first_(frame) {
    if (inputs.empty()) return;
    for (const std::vector<Word>& words : inputs) add(type, words);
    std::vector<Word> held = inputs.back();
    release_presses(type.layout, held.data());
    add(type, held);
  }

  // Returns the input's struct for the step of this frame.
  const Buffer& at(const Type& type, std::uint32_t frame) const {
    if (values_.empty()) return type.layout.defaults;
    const auto index = static_cast<std::size_t>(std::max(frames_between(first_, frame), 0));
    return values_[std::min(index, values_.size() - 1)];
  }

 private:
  void add(const Type& type, const std::vector<Word>& words) {
    Buffer& value = values_.emplace_back(type.layout.defaults);
    decode_input(type.layout, words.data(), value.data());
  }

  std::vector<Buffer> values_;
  std::uint32_t first_ = 0;
};

}  // namespace replicate::impl
