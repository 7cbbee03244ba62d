// The `save` fuzz target. It loads each input as a save, both as it comes and with its checksums put right, into a host
// of the tests' schema and into one of a later schema. A world that loads must play on, and save again.
//
// A save without a schema is given the tests', so that most inputs are small and their changes reach the values.
#include <memory>
#include <string>

#include <replicate/client.h>
#include <replicate/host.h>

#include "fuzz/record_checks.h"
#include "fuzz/target.h"
#include "fuzz/validity.h"
#include "host/saves/records.h"

namespace fuzz {
namespace {

constexpr const char* kSaveSchema = FUZZ_SOURCE_DIR "/../sim/saves/saves.fbs";
constexpr const char* kSampleSave = FUZZ_SOURCE_DIR "/../sim/saves/version1.save";

rep::Schema parse_save_schema(std::string_view text) {
  rep::Schema schema;
  const rep::Error error = schema.parse(text);
  require(!error, "a schema of the save target does not load", error.message());
  return schema;
}

// In the later schema, fields are skipped, cut and moved, and a table is dropped.
std::string later_save_schema(std::string text) {
  const std::vector<std::pair<std::string_view, std::string_view>> changes{
      {"flag: bool;", "extra: int; flag: bool;"},
      {"max_length: 6", "max_length: 2"},
      {"seed: ulong", "seed: string"},
      {"shapes: [Shape]", "shapes: [Shape] (deprecated)"},
      {"chain: Link", "chain: Link (deprecated)"},
      {"notes: [string]", "notes: [string] (max_item_length: 3)"},
      {"table Plan", "table Scheme"}};
  for (const auto& [from, to] : changes) text.replace(text.find(from), from.size(), to);
  return text;
}

// Returns nothing if the records cannot be read.
template <class Change>
Buffer with_changed_contents(Bytes save, Change change) {
  namespace impl = replicate::impl;
  impl::RecordFile in(impl::kSaveFormat);
  impl::SaveContents contents;
  if (in.open(save) || impl::read_records(in, contents) || !change(contents)) return {};
  Buffer changed;
  impl::RecordFile out(impl::kSaveFormat);
  out.create(changed);
  impl::write_records(contents, out);
  return changed;
}

class SaveChecker {
 public:
  void check(Bytes input) const {
    const Buffer with_schema = with_changed_contents(input, [&](replicate::impl::SaveContents& contents) {
      if (!contents.schema.empty()) return false;
      contents.schema = schema_.handle()->model->binary;
      return true;
    });
    for (const rep::Schema* schema : {&schema_, &later_}) load(with_schema.empty() ? input : with_schema, *schema);
  }

 private:
  static void load(Bytes save, const rep::Schema& schema) {
    const rep::Log log{[](void*, rep_log_level, const char* line) { check_printable(line, "a warning"); }, nullptr};
    rep::Host host(schema, {.log = log, .keep_owned = true});
    const rep::Error error = host.load(save);
    check_printable(error.message(), "an error");
    require(host.world().loaded() == !error, "a host does not know whether it has loaded");
    if (error) return require(host.world().count() == 0 && host.world().tick() == 0, "a failed load left something");
    play(host, schema);
    const Buffer again = host.world().save().bytes();
    rep::Host next(schema);
    const rep::Error second = next.load(again);
    require(!second, "the save of a loaded world does not load", second.message());
    require(next.world().count() == host.world().count(), "the save of a loaded world has other objects");
  }

  // The user of the sample joins, and objects come and go.
  static void play(rep::Host& host, const rep::Schema& schema) {
    rep::World world = host.world();
    rep::Client client(schema);
    client.connect(host.local());
    for (int tick = 0; tick < 6; ++tick) {
      const rep::Time now = host.next_step_time();
      client.receive(now);
      client.flush();
      host.receive(now);
      for ([[maybe_unused]] const rep::Step step : host.steps()) {
        for (const rep::Connection connection : world.connections()) world.set_user(connection, "ada");
        const rep::AnyId spawned{rep_world_spawn(world.handle(), schema.find("Rock")->type, nullptr, nullptr)};
        require(world.alive(spawned), "a new object has a bad id");
        for (const rep::AnyId id : world.all()) {
          if (tick == 4 && id.bits % 2 == 0) world.destroy(id);
        }
      }
      host.flush();
    }
    require(world.connections().size() == 1, "a client cannot play in a loaded world");
  }

  const std::string text_{as_text(read_file(kSaveSchema))};
  const rep::Schema schema_ = parse_save_schema(text_);
  const rep::Schema later_ = parse_save_schema(later_save_schema(text_));
};

void run_save(Bytes input) {
  static const SaveChecker checker;
  const Buffer repaired = with_right_checks(input, replicate::impl::kSaveFormat.signature.size());
  checker.check(repaired);
  if (!std::ranges::equal(input, repaired)) checker.check(input);
}

// The sample with its schema and without, and a small save with a schema of its own.
std::vector<Buffer> save_seeds() {
  const auto shortened = [](Bytes save, bool keep_schema) {
    return with_changed_contents(save, [&](replicate::impl::SaveContents& contents) {
      contents.generations.resize(contents.extent + 2);
      if (!keep_schema) contents.schema.clear();
      if (!keep_schema) contents.reparented.emplace_back(1, 3);
      return true;
    });
  };
  const rep::Schema small = parse_save_schema(R"(include "replicate.fbs"; namespace saves;
      struct Vec2 { x: float; y: float; }
      table Old { name: string (key); more: [Old]; }
      table Rock (object) { at: Vec2 (position); old: [Old] (audience: "host"); flag: bool (audience: "host"); })");
  const rep::Host host(small);
  rep_world_spawn(host.world().handle(), small.find("Rock")->type, nullptr, nullptr);
  const Buffer sample = read_file(kSampleSave);
  return {shortened(sample, true), shortened(sample, false), shortened(host.world().save().bytes(), true)};
}

}  // namespace

Target save_target() { return {"save", run_save, save_seeds}; }

}  // namespace fuzz
