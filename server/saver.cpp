#include "server/saver.h"

#include <filesystem>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "cli/log.h"
#include "cli/path.h"
#include "server/process/system.h"

namespace replicate::server {
namespace {

namespace fs = std::filesystem;

constexpr Time kDefaultInterval = std::chrono::seconds(60);

fs::path checked_path(const std::string& path) {
  fs::path real = common::without_links(cli::path_of(path));
  std::error_code ignored;
  if (!real.has_filename() || (fs::exists(real, ignored) && !fs::is_regular_file(real, ignored)))
    throw std::runtime_error(fmt::format("cannot save to \"{}\": it is not a file", path));
  return real;
}

}  // namespace

Saver::Saver(Host& host, std::string path, std::optional<Time> every)
    : world_(host.world()),
      path_(std::move(path)),
      real_path_(checked_path(path_)),
      lock_(fs::path(real_path_) += ".lock"),
      every_(every.value_or(kDefaultInterval)) {
  check_place();
  load(host);
  cli::catch_hangup();
  due_at_ = cli::now() + every_;
  start_threads("the thread for --save",
                [&] { thread_.emplace([this] { write_saves(); }, [this] { stop_writing(); }); });
}

// A lock that a killed server left behind can be taken even in a folder that is no longer writable.
void Saver::check_place() const {
  std::error_code error = lock_.error();
  const fs::path folder = real_path_.parent_path() / ".";
  if (!error) error = system::check_writable(folder);
  if (!error) return;
  throw std::runtime_error(fmt::format("cannot save to \"{}\": {}", path_,
                                       lock_.held_by_another() ? "another server is using it" : error.message()));
}

void Saver::load(Host& host) const {
  const std::string previous = cli::text_of(real_path_) + ".previous";
  std::error_code ignored;
  const bool has_previous = fs::exists(cli::path_of(previous), ignored);
  if (fs::status(real_path_, ignored).type() == fs::file_type::not_found) {
    if (!has_previous) return cli::log(fmt::format("there is no save \"{}\" yet, so the world is new", path_));
    throw std::runtime_error(fmt::format(
        R"(the save "{}" is missing, but "{}" is there; rename that to carry on from it, or remove it for a new world)",
        path_, previous));
  }
  if (const Error error = host.load(path_)) {
    const std::string advice = fmt::format("; the save before it is \"{}\", which you may copy over it", previous);
    throw std::runtime_error(error.message() + (has_previous && error.code() == Code::Invalid ? advice : ""));
  }
  cli::log(fmt::format("loaded \"{}\": tick {}, {} objects", path_, world_.tick(), world_.count()));
}

void Saver::save_if_due(Game& game) {
  if (every_ == Time{} || cli::now() < due_at_) return;
  if (const std::scoped_lock lock(mutex_); busy_) return;
  due_at_ = cli::now() + every_;
  game.before_save();
  Save save = world_.save();
  const std::scoped_lock lock(mutex_);
  waiting_ = std::move(save);
  busy_ = true;
  changed_.notify_all();
}

void Saver::write_saves() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return waiting_ || stopping_; });
    if (!waiting_) return;
    std::optional<Save> save = std::exchange(waiting_, std::nullopt);
    lock.unlock();
    const Error error = save ? save->write(path_) : Error();
    save.reset();
    if (error) cli::log(fmt::format("the world was not saved: {}", error.message()), REP_LOG_ERROR);
    lock.lock();
    ++(error ? counts_.failed : counts_.written);
    busy_ = false;
  }
}

void Saver::stop_writing() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
}

void Saver::save_last(Game& game) {
  thread_.reset();
  game.before_save();
  if (const Error error = world_.save().write(path_))
    throw std::runtime_error(fmt::format("the world was not saved: {}", error.message()));
  cli::log(fmt::format("saved \"{}\": tick {}, {} objects", path_, world_.tick(), world_.count()));
}

SaveCounts Saver::counts() const {
  const std::scoped_lock lock(mutex_);
  return counts_;
}

}  // namespace replicate::server
