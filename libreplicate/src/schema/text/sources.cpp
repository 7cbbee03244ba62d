#include "schema/text/sources.h"

#include <deque>
#include <filesystem>
#include <optional>
#include <set>

#include "base/path.h"
#include "common/decode_text.h"
#include "schema/characters.h"

namespace replicate::impl {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBuiltInName = "replicate.fbs";

class Reader {
 public:
  Reader(std::span<const std::string> include_dirs, std::span<const std::string> roots, const SchemaFiles& files,
         Diagnostics& diagnostics)
      : files_(files), diagnostics_(diagnostics), limits_(diagnostics) {
    for (const std::string& folder : include_dirs) folders_.push_back(files_.path(folder));
    for (const std::string& root : roots) folders_.push_back(files_.path(root).parent_path());
  }

  void add_file(const fs::path& path) {
    if (stopped()) return;
    const Location location{text_of(path), 0, {}};
    if (files_.is_folder(path)) return diagnostics_.add(location, "this is a folder; name the .fbs file in it");
    if (!files_.is_file(path))
      return diagnostics_.add(location, "there is no such file; {}", suggest_file(path, "check the path"));
    const std::string identity = files_.identity(path);
    if (!seen_.insert(identity).second) return;
    const std::optional<std::string> bytes = files_.read(path, limit::kTextBytes.most);
    if (!bytes) return diagnostics_.add(location, "the file cannot be opened; check its permissions");
    add_text(*bytes, location.file, identity);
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

  // Suggests a schema with a similar name, from the folder where `missing` was expected.
  std::string suggest_file(const fs::path& missing, std::string_view otherwise) const {
    std::vector<std::string> stems;
    for (const fs::path& path : files_.list(missing.parent_path())) {
      if (path.extension() == ".fbs") stems.push_back(text_of(path.stem()));
    }
    stems.emplace_back("replicate");
    const std::string best = nearest(text_of(missing.stem()), stems);
    return best.empty() ? std::string(otherwise) : fmt::format("did you mean `{}.fbs`?", best);
  }

  void add_include(const Token& include, const std::string& from) {
    const fs::path wanted = files_.path(include.text);
    if (wanted.filename() == kBuiltInName) {
      if (seen_.emplace(kBuiltInName).second) sources_.push_back(built_in_source());
      return;
    }
    const fs::path beside = files_.path(from).parent_path() / wanted;
    if (files_.is_file(beside)) return add_file(beside);
    for (const fs::path& folder : folders_) {
      if (files_.is_file(folder / wanted)) return add_file(folder / wanted);
    }
    diagnostics_.add({from, include.line, {}}, "{}",
                     explain_text(include.text, fmt::format("the included file \"{}\" was not found", include.text),
                                  suggest_file(beside, files_.advice())));
  }

  const SchemaFiles& files_;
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
                                 const SchemaFiles& files, Diagnostics& diagnostics) {
  Reader reader(include_dirs, paths, files, diagnostics);
  for (const std::string& path : paths) {
    reader.add_file(files.path(path));
    reader.follow_includes();
  }
  return reader.take();
}

std::vector<Source> read_sources(std::string_view text, const std::string& name,
                                 std::span<const std::string> include_dirs, const SchemaFiles& files,
                                 Diagnostics& diagnostics) {
  Reader reader(include_dirs, {&name, 1}, files, diagnostics);
  reader.add_text(text, name, {});
  reader.follow_includes();
  return reader.take();
}

}  // namespace replicate::impl
