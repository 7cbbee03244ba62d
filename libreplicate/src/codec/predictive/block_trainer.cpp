#include "codec/predictive/block_trainer.h"

namespace replicate::impl {
namespace {

// A further predictor costs the host time for every delta, so it must save this share of the bits.
constexpr double kLeastPredictorGain = 0.05;
// Clients with different codebooks share no deltas, so a new code must save this share.
constexpr double kLeastCodeGain = 0.02;
// The share of the bits that the host gives up by not always trying every predictor.
constexpr double kMostSearchLoss = 0.02;
// Predictors are chosen by at most this many of the trials.
constexpr std::size_t kMostSearched = 256;

using Rules = std::array<Rule, kBlockComponents>;

constexpr Rules same_rules(Rule rule) { return {rule, rule, rule, rule}; }

// About how many bits a residual of this width takes, before any code has been fitted.
constexpr unsigned rough_bits(unsigned width) { return width + (width != 0 ? 1 : 0); }

unsigned rough_bits(const Widths& widths) {
  unsigned bits = 0;
  for (const unsigned width : widths) bits += rough_bits(width);
  return bits;
}

// Gives a word to each symbol that has been seen twice, as far as there is room. The others stand for what has not been
// seen yet, and so give the escape its weight.
PrefixCode code_for(const std::vector<std::uint32_t>& symbols) {
  std::vector<std::uint32_t> counts(symbols.empty() ? 0 : std::ranges::max(symbols) + 1);
  for (const std::uint32_t symbol : symbols) ++counts[symbol];
  const std::size_t least = std::max<std::size_t>(2, symbols.size() / PrefixCode::kMostSymbols / 2 + 1);
  PrefixCode::Weights weights{{PrefixCode::kEscape, 0.5}};
  for (std::uint32_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] == 0) continue;
    weights[counts[symbol] >= least && weights.size() <= PrefixCode::kMostSymbols ? symbol : PrefixCode::kEscape] +=
        counts[symbol];
  }
  return PrefixCode(weights);
}

}  // namespace

Widths BlockTrainer::Trial::widths(const SamplePredictor& predictor) const {
  const auto& by_rule = by_span[static_cast<std::size_t>(std::ranges::find(kSpans, predictor.span) - kSpans.begin())];
  Widths result;
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = by_rule[predictor.rules[i]][i];
  return result;
}

void BlockTrainer::reserve(std::size_t count) {
  if (block_->kind != VariableBlock::Kind::Discrete) trials_.reserve(count + 1);
  unpredicted_.reserve(count + 1);
  hints_.reserve(count);
}

void BlockTrainer::observe(const DeltaPlan& plan, std::uint32_t index, Next next) {
  const VariableBlock& block = *block_;
  if (block.kind == VariableBlock::Kind::Discrete)
    return unpredicted_.push_back({BlockHead::of(plan.discrete_changes(index), next), {}});
  const Widths still = Difference(block, plan.value(block), Lanes(plan.baseline(block))).widths;
  Baselines from;
  if (!plan.differs(block) || !plan.find_baselines(block, SamplePredictor(1, {}), from)) {
    return unpredicted_.push_back({BlockHead::of(still, next, 0), still});
  }
  Trial& trial = trials_.emplace_back();
  trial.next = next;
  // These are made beforehand, since building one and using it at once would stall on those stores.
  static constexpr auto kPredictors = [] {
    std::array<std::array<SamplePredictor, kRules>, kSpans.size()> all;
    for (std::size_t span = 0; span < kSpans.size(); ++span) {
      for (Rule rule = 0; rule < kRules; ++rule) all[span][rule] = {kSpans[span], same_rules(rule)};
    }
    return all;
  }();
  for (std::size_t span = 0; span < kSpans.size(); ++span) {
    std::array<Widths, kRules>& by_rule = trial.by_span[span];
    // The rules of each range need the same samples.
    const auto try_rules = [&](Rule first, Rule end) {
      if (!plan.find_baselines(block, kPredictors[span][first], from)) return;
      for (Rule rule = first; rule < end; ++rule) {
        by_rule[rule] = find_difference(block, kPredictors[span][rule], from, plan.value(block)).widths;
      }
    };
    by_rule.fill(still);
    try_rules(1, kLinearRule + 1);
    if (block.kind == VariableBlock::Kind::Numbers && 2 * kSpans[span] <= kMostSpan) {
      try_rules(kLinearRule + 1, kRules);
    } else {
      std::fill(by_rule.begin() + kLinearRule + 1, by_rule.end(), by_rule[kLinearRule]);
    }
  }
}

void BlockTrainer::observe(const InterpolationHints& hints) {
  unpredicted_.push_back({kHintsHead, {}});
  hints_.push_back(symbol_of(hints));
}

// Finds the predictor that best complements some others, on the understanding that each delta takes the best for
// itself. For each span it starts from the best single rule, and then improves one component's rule at a time.
class BlockTrainer::PredictorSearch {
 public:
  PredictorSearch(const BlockTrainer& trainer, std::span<const SamplePredictor> others) : block_(trainer.block_) {
    for (std::size_t i = 0; i < trainer.trials_.size(); i += trainer.trials_.size() / kMostSearched + 1) {
      trials_.push_back(&trainer.trials_[i]);
      unsigned least = UINT32_MAX;
      for (const SamplePredictor& other : others) least = std::min(least, rough_bits(trials_.back()->widths(other)));
      to_beat_.push_back(least);
    }
  }

  SamplePredictor find() const {
    Candidate best;
    for (std::size_t span = 0; span < kSpans.size(); ++span) {
      Candidate here;
      for (Rule rule = 0; rule < kRules; ++rule) consider(span, same_rules(rule), here);
      for (std::size_t i = 0; i < block_->count && block_->kind == VariableBlock::Kind::Numbers; ++i) {
        Rules rules = here.predictor.rules;
        for (rules[i] = 0; rules[i] < kRules; ++rules[i]) consider(span, rules, here);
      }
      if (here.bits < best.bits) best = here;
    }
    Rules rules = best.predictor.rules;
    std::fill(rules.begin() + block_->count, rules.end(), 0);
    return {best.predictor.span, rules};
  }

 private:
  struct Candidate {
    SamplePredictor predictor;
    std::size_t bits = SIZE_MAX;
  };

  // Of two rules that do equally well, the lower is kept, since it needs fewer samples.
  void consider(std::size_t span, const Rules& rules, Candidate& best) const {
    std::size_t bits = 0;
    for (std::size_t t = 0; t < trials_.size(); ++t) {
      unsigned own = 0;
      for (std::size_t i = 0; i < rules.size(); ++i) own += rough_bits(trials_[t]->by_span[span][rules[i]][i]);
      bits += std::min(own, to_beat_[t]);
    }
    if (bits < best.bits || (bits == best.bits && rules < best.predictor.rules)) best = {{kSpans[span], rules}, bits};
  }

  const VariableBlock* block_;
  std::vector<const Trial*> trials_;
  std::vector<unsigned> to_beat_;  // By trial: what the best of the other predictors takes.
};

// Chooses as DeltaWriter would.
BlockTrainer::Choice BlockTrainer::choose(const Trial& trial, const BlockCode& code) const {
  Choice best{};
  std::uint32_t least = UINT32_MAX;
  for (std::uint32_t i = 0; i < code.predictor_count && least > code.good_enough; ++i) {
    const Widths widths = trial.widths(code.predictors[i]);
    const BlockHead head = BlockHead::of(widths, trial.next, i + 1);
    const std::uint32_t size = code.size_of(*block_, head, widths);
    if (size >= least) continue;
    least = size;
    best = {head, widths};
  }
  return best;
}

// Makes the prefix codes for the symbols that would be sent if choose(trial) picked each trial's predictor.
template <class Choose>
void BlockTrainer::fit_codes(BlockCode& code, Choose choose) const {
  std::vector<std::uint32_t> heads;
  std::array<std::array<std::vector<std::uint32_t>, kBlockComponents>, 2> widths;
  const auto count = [&](const Choice& choice) {
    heads.push_back(choice.head.symbol);
    for (std::size_t i = 0; i < kBlockComponents; ++i) {
      if (choice.widths[i] >= kWide) widths[BlockCode::context_of(choice.head)][i].push_back(choice.widths[i] - kWide);
    }
  };
  for (const Trial& trial : trials_) count(choose(trial));
  for (const Unpredicted& each : unpredicted_) count(each);
  code.heads = code_for(heads);
  code.hints = code_for(hints_);
  for (std::size_t context = 0; context < widths.size(); ++context) {
    std::ranges::transform(widths[context], code.widths[context].begin(), code_for);
  }
  code.prepare();
}

std::size_t BlockTrainer::bits_with(const BlockCode& code) const {
  std::size_t bits = 0;
  for (const Trial& trial : trials_) {
    const Choice choice = choose(trial, code);
    bits += code.size_of(*block_, choice.head, choice.widths);
  }
  for (const Unpredicted& each : unpredicted_) bits += code.size_of(*block_, each.head, each.widths);
  for (const std::uint32_t symbol : hints_) bits += code.hints_word(symbol).size;
  return bits;
}

// Spares the host most of the predictors for most deltas. The one that is best most often goes first, and the search
// ends there whenever it gives few enough bits that the others could save little.
void BlockTrainer::shorten_search(BlockCode& code) const {
  std::array<std::size_t, kMostPredictors> wins{};
  for (const Trial& trial : trials_) ++wins[choose(trial, code).head.predictor() - 1];
  const auto first = static_cast<std::uint32_t>(std::ranges::max_element(wins) - wins.begin());
  const BlockCode before = code;
  std::swap(code.predictors[0], code.predictors[first]);
  fit_codes(code, [&](const Trial& trial) {
    const Choice choice = choose(trial, before);
    const std::uint32_t index = choice.head.predictor() - 1;
    return Choice{BlockHead::of(choice.widths, trial.next,
                                1 + (index == first ? 0
                                     : index == 0   ? first
                                                    : index)),
                  choice.widths};
  });

  std::array<double, kMaxBits> lost{};  // By the size with the first predictor.
  double total = 0;
  for (const Trial& trial : trials_) {
    const Widths widths = trial.widths(code.predictors[0]);
    const std::uint32_t size = code.size_of(*block_, BlockHead::of(widths, trial.next, 1), widths);
    const Choice best = choose(trial, code);
    const std::uint32_t least = code.size_of(*block_, best.head, best.widths);
    total += least;
    if (size < lost.size()) lost[size] += size - least;
  }
  for (double sum = 0; code.good_enough + 1 < lost.size(); ++code.good_enough) {
    sum += lost[code.good_enough + 1];
    if (sum > kMostSearchLoss * total) break;
  }
  fit_codes(code, [&](const Trial& trial) { return choose(trial, code); });
}

// A code does better on the deltas that it was fitted to than it will on later ones, and the more so the more symbols
// it has. So a share of its own size counts against it.
double BlockTrainer::judge(const BlockCode& code) const {
  BitWriter description;
  code.write(description, *block_);
  return static_cast<double>(bits_with(code)) + static_cast<double>(description.size()) / 4;
}

// Predictors are added one at a time, for as long as each pays.
std::optional<BlockCode> BlockTrainer::train(const BlockCode& current) const {
  std::optional<BlockCode> best;
  double least = 0;
  BlockCode code;
  for (std::uint32_t count = 1; count <= (trials_.empty() ? 1 : kMostPredictors); ++count) {
    code.predictor_count = count;
    const std::span predictors = std::span(code.predictors).first(count);
    if (!trials_.empty()) predictors.back() = PredictorSearch(*this, predictors.first(count - 1)).find();
    // The first predictor was a compromise between all deltas, and may now do better on those that are left to it.
    if (count > 1) predictors.front() = PredictorSearch(*this, predictors.subspan(1)).find();
    fit_codes(code, [&](const Trial& trial) {
      const auto chosen = std::ranges::min_element(
          predictors, {}, [&](const SamplePredictor& each) { return rough_bits(trial.widths(each)); });
      const Widths widths = trial.widths(*chosen);
      return Choice{BlockHead::of(widths, trial.next, static_cast<std::uint32_t>(chosen - predictors.begin()) + 1),
                    widths};
    });
    for (std::uint32_t pass = 1; pass < count; ++pass)
      fit_codes(code, [&](const Trial& trial) { return choose(trial, code); });
    const double bits = judge(code);
    if (best && bits > least * (1 - kLeastPredictorGain)) break;
    best = code;
    least = bits;
  }
  if (best->predictor_count > 1) shorten_search(*best);
  return judge(*best) < static_cast<double>(bits_with(current)) * (1 - kLeastCodeGain) ? best : std::nullopt;
}

}  // namespace replicate::impl
