#include "schema/text/sources.h"

#include <array>
#include <deque>
#include <filesystem>
#include <fstream>
#include <set>

#include "base/path.h"
#include "common/decode_text.h"
#include "schema/characters.h"

namespace replicate::impl {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBuiltInName = "replicate.fbs";

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored) && !fs::is_directory(path, ignored);
}

// Suggests a schema with a similar name, from the folder where `missing` was expected.
std::string suggest_file(const fs::path& missing, std::string_view otherwise) {
  std::vector<std::string> stems;
  std::error_code error;
  fs::directory_iterator entry(missing.has_parent_path() ? missing.parent_path() : ".", error);
  for (; !error && entry != fs::directory_iterator(); entry.increment(error)) {
    if (entry->path().extension() == ".fbs") stems.push_back(text_of(entry->path().stem()));
  }
  stems.emplace_back("replicate");
  const std::string best = nearest(text_of(missing.stem()), stems);
  return best.empty() ? std::string(otherwise) : fmt::format("did you mean `{}.fbs`?", best);
}

// Stops soon after `most` bytes, since a pipe or a device may have no end.
std::string read_bytes(std::ifstream& file, std::size_t most) {
  std::string bytes;
  std::array<char, 4096> block{};
  while (file && bytes.size() <= most) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  return bytes;
}

class Reader {
 public:
  Reader(std::span<const std::string> include_dirs, std::span<const std::string> roots, Diagnostics& diagnostics)
      : diagnostics_(diagnostics), limits_(diagnostics) {
    for (const std::string& folder : include_dirs) folders_.push_back(path_of(folder));
    for (const std::string& root : roots) folders_.push_back(path_of(root).parent_path());
  }

  void add_file(const fs::path& path) {
    if (stopped()) return;
    const Location location{text_of(path), 0, {}};
    std::error_code error;
    if (fs::is_directory(path, error)) return diagnostics_.add(location, "this is a folder; name the .fbs file in it");
    if (!is_present(path))
      return diagnostics_.add(location, "there is no such file; {}", suggest_file(path, "check the path"));
    const std::string identity = text_of(fs::weakly_canonical(path, error));
    if (!seen_.insert(error ? location.file : identity).second) return;
    std::ifstream file(path, std::ios::binary);
    if (!file) return diagnostics_.add(location, "the file cannot be opened; check its permissions");
    add_text(read_bytes(file, limit::kTextBytes.most), location.file, identity);
  }

  void add_text(std::string_view bytes, const std::string& name, const std::string& path) {
    const Location location{name, 0, {}};
    if (!limits_.add(limit::kFiles, 1, location) || !limits_.add(limit::kTextBytes, bytes.size(), location)) return;
    Source source{name, path, common::decode_text(bytes), {}};
    if (source.text.find('\0') != std::string::npos) {
      return diagnostics_.add(location, "this is not text; give a .fbs file saved as UTF-8");
    }
    source.source_map = scan_source(source.text, name, limits_, diagnostics_);
    open_.push_back({std::move(source), 0});
  }

  // Reads everything that the file just added includes, depth first. It keeps a stack of its own, since recursion would
  // overflow on a long chain of includes.
  void follow_includes() {
    while (!open_.empty()) {
      auto& [source, followed] = open_.back();
      if (followed < source.source_map.includes.size() && !stopped()) {
        add_include(source.source_map.includes[followed++], source.name);
      } else {
        sources_.push_back(std::move(source));
        open_.pop_back();
      }
    }
  }

  std::vector<Source> take() { return std::move(sources_); }

 private:
  struct OpenFile {
    Source source;
    std::size_t includes_followed = 0;
  };

  bool stopped() const { return limits_.exceeded() || diagnostics_.full(); }

  void add_include(const Token& include, const std::string& from) {
    const fs::path wanted = path_of(include.text);
    if (wanted.filename() == kBuiltInName) {
      if (seen_.emplace(kBuiltInName).second) sources_.push_back(built_in_source());
      return;
    }
    const fs::path beside = path_of(from).parent_path() / wanted;
    if (is_present(beside)) return add_file(beside);
    for (const fs::path& folder : folders_) {
      if (is_present(folder / wanted)) return add_file(folder / wanted);
    }
    diagnostics_.add({from, include.line, {}}, "{}",
                     explain_text(include.text, fmt::format("the included file \"{}\" was not found", include.text),
                                  suggest_file(beside, "put it beside this file, or name its folder with -I")));
  }

  Diagnostics& diagnostics_;
  LimitCounter limits_;
  std::vector<fs::path> folders_;
  std::set<std::string> seen_;
  // Each of these files includes the next. It is a deque so that adding a file does not move the others.
  std::deque<OpenFile> open_;
  std::vector<Source> sources_;
};

}  // namespace

Source built_in_source() {
  Source source{std::string(kBuiltInName), {}, common::decode_text(kBuiltInSchema), {}};
  Diagnostics none;
  LimitCounter limits(none);
  source.source_map = scan_source(source.text, source.name, limits, none);
  return source;
}

std::vector<Source> read_sources(std::span<const std::string> paths, std::span<const std::string> include_dirs,
                                 Diagnostics& diagnostics) {
  Reader reader(include_dirs, paths, diagnostics);
  for (const std::string& path : paths) {
    reader.add_file(path_of(path));
    reader.follow_includes();
  }
  return reader.take();
}

std::vector<Source> read_sources(std::string_view text, const std::string& name,
                                 std::span<const std::string> include_dirs, Diagnostics& diagnostics) {
  Reader reader(include_dirs, {&name, 1}, diagnostics);
  reader.add_text(text, name, {});
  reader.follow_includes();
  return reader.take();
}

}  // namespace replicate::impl
