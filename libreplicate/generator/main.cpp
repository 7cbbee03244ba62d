// replicate-gen, which turns a game's schema into a C++ header, a C# file or a TypeScript module. The game's build runs
// it, for C++ usually through the CMake function replicate_add_schema.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "base/path.h"
#include "csharp/source_file.h"
#include "header.h"
#include "identifiers.h"
#include "schema/compatibility.h"
#include "schema/diagnostics.h"
#include "schema/text/load_text.h"
#include "typescript/module.h"

namespace replicate::generator {
namespace {

namespace fs = std::filesystem;
using impl::path_of;
using impl::text_of;

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

constexpr std::string_view kHelp = R"(Usage: replicate-gen GAME.fbs [MORE.fbs ...] -o DIR [options]
       replicate-gen GAME.fbs [MORE.fbs ...] --check-against OLD.fbs [options]

Checks a schema, writes DIR/GAME.net.h and prints the schema's fingerprint.

  -o, --output DIR         the folder for the generated file; made if it is missing
  --csharp                 write C# to DIR/GAME.net.cs instead
  --typescript             write a module to DIR/GAME.net.js, and its types to DIR/GAME.net.d.ts, instead
  --namespace NS           put everything in this namespace (default: the schema's own, then ::net or .Net)
  -I DIR                   look here too for included files; may be repeated
  --depfile FILE           list the files that were read, for make or ninja
  --check-against OLD.fbs  list every change that would break a client with this older schema; may be repeated
  --accept OLD.fbs         check the same, and have hosts take such clients; may be repeated
  -h, --help               show this text
  --version                show the version

What an older schema includes is looked for beside it, and not in the folders of -I.
The exit status is 0 for success, 1 for a mistake in the schema, a breaking change or a file that cannot be written,
and 2 for wrong usage.
)";

struct Options {
  std::vector<std::string> files;
  std::vector<std::string> include_dirs;
  std::vector<std::string> checked;
  std::vector<std::string> accepted;
  std::string output;
  std::string space;
  std::string depfile;
  bool csharp = false;
  bool typescript = false;
  bool help = false;
  bool version = false;
};

// Returns where the flag's value is stored, or null if `flag` is not one that takes a value.
std::string* target_of(std::string_view flag, Options& options) {
  if (flag == "-o" || flag == "--output") return &options.output;
  if (flag == "--namespace") return &options.space;
  if (flag == "--depfile") return &options.depfile;
  if (flag == "--check-against") return &options.checked.emplace_back();
  if (flag == "--accept") return &options.accepted.emplace_back();
  return flag == "-I" ? &options.include_dirs.emplace_back() : nullptr;
}

// Consumes the flag at the front of `args` and its value, which may be joined to it, as in -Idir or --output=dir.
// Returns what is wrong, or an empty string.
std::string read_flag(std::span<const std::string>& args, Options& options) {
  const std::string& word = args.front();
  args = args.subspan(1);
  const bool is_long = word.starts_with("--");
  const std::string flag = word.substr(0, is_long ? word.find('=') : 2);
  std::string* target = target_of(flag, options);
  if (target == nullptr) {
    const std::vector<std::string> known{"--output", "--namespace",  "--depfile", "--check-against", "--accept",
                                         "--csharp", "--typescript", "--help",    "--version"};
    return fmt::format("unknown option {}; {}", is_long ? flag : word, impl::suggest(flag, known, "see --help"));
  }
  if (word != flag) {
    *target = word.substr(flag.size() + (is_long ? 1 : 0));
  } else if (!args.empty() && !args.front().starts_with('-')) {
    *target = args.front();
    args = args.subspan(1);
  }
  return target->empty() ? fmt::format("{} needs a value; see --help", flag) : "";
}

std::string check_language(const Options& options) {
  if (options.typescript && options.csharp) return "--csharp and --typescript were both given; run once for each";
  if (options.typescript && !options.space.empty()) return "a TypeScript module has no namespace; remove --namespace";
  if (options.space.empty() || (options.csharp ? csharp::is_namespace : is_namespace)(options.space)) return {};
  return fmt::format("\"{}\" is not a {} namespace; give one such as {}", options.space, options.csharp ? "C#" : "C++",
                     options.csharp ? "Game.Net" : "game::net");
}

// Returns what is wrong with the command line, or an empty string. It does not use Boost.Program_options, so that a
// game's build needs no compiled Boost library.
std::string read_options(std::span<const std::string> args, Options& options) {
  while (!args.empty()) {
    const std::string& word = args.front();
    if (word == "-h" || word == "--help") {
      options.help = true;
    } else if (word == "--version") {
      options.version = true;
    } else if (word == "--csharp") {
      options.csharp = true;
    } else if (word == "--typescript") {
      options.typescript = true;
    } else if (!word.starts_with('-')) {
      options.files.push_back(word);
    } else {
      if (std::string problem = read_flag(args, options); !problem.empty()) return problem;
      continue;
    }
    args = args.subspan(1);
  }
  if (options.help || options.version) return {};
  if (options.files.empty()) return "no schema was given; run replicate-gen GAME.fbs -o DIR";
  const bool only_checks = !options.checked.empty() && options.accepted.empty() && options.depfile.empty();
  if (options.output.empty() && !only_checks) return "no output folder was given; add -o DIR";
  return check_language(options);
}

bool write_file(const fs::path& path, std::string_view text) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (!error) {
    std::ofstream file(path, std::ios::binary);
    file << text;
    file.close();
    if (file) return true;
    error.assign(errno, std::generic_category());
  }
  fmt::print(stderr, "replicate-gen: cannot write {}: {}\n", text_of(path), error.message());
  return false;
}

std::string escaped_for_make(std::string_view path) {
  std::string text;
  for (const char c : path) {
    if (c == ' ' || c == '#') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

std::string dependencies(const fs::path& output, std::span<const std::string> files) {
  std::string text = escaped_for_make(text_of(output)) + ":";
  for (const std::string& file : files) text += " \\\n  " + escaped_for_make(file);
  return text + "\n";
}

int report(const impl::Error& error) {
  fmt::print(stderr, "{}\n", error.message);
  return kFailure;
}

// Loads older schemas, and reports every change since each that would break its clients. Returns false if there is any.
// The folders of -I hold today's files, which would give an older schema a fingerprint that no client has.
bool load_older(const impl::Schema& newer, std::span<const std::string> files, std::vector<impl::LoadedSchema>& all) {
  bool compatible = true;
  for (const std::string& file : files) {
    const std::vector<std::string> beside{text_of(path_of(file).parent_path() / ".")};
    const impl::LoadedSchema& older = all.emplace_back(impl::load_schema_files({&file, 1}, beside));
    impl::SchemaMatch match;
    if (older.error) {
      report(older.error);
      compatible = false;
    } else if (const impl::Error error = impl::match_schemas(newer, *older.model, match)) {
      fmt::print(stderr, "replicate-gen: these changes would break a client that has {}:\n", file);
      report(error);
      compatible = false;
    } else {
      fmt::print("{}: compatible, fingerprint {:016x}\n", file, older.model->fingerprint);
    }
  }
  return compatible;
}

// A `position` is easily forgotten, and one inside a list, a map or an Indirect table does not count.
void note_unplaced(const impl::Schema& schema) {
  for (const impl::Type* type : schema.objects) {
    if (!type->unplaced) continue;
    fmt::print(stderr,
               "{}:{}: note: {} has no `position` or `parent`, so every client is sent it; if that is right, write "
               "audience: \"everyone\"\n",
               type->location.file, type->location.line, type->name);
  }
}

// Otherwise the game would learn of this limit only when it connects.
void note_too_aligned_for_webassembly(const impl::Schema& schema) {
  constexpr std::uint32_t kMostAlignment = 8;
  for (const auto& structure : schema.structs) {
    if (structure->alignment <= kMostAlignment) continue;
    fmt::print(stderr, "replicate-gen: note: a JavaScript client will refuse {}; lower `force_align` to {}\n",
               structure->name, kMostAlignment);
  }
}

struct GeneratedFile {
  std::string_view extension;
  std::string text;
};

// The first of `files` is the one that the depfile and the printed fingerprint name.
impl::Error write_code(const Options& options, const impl::LoadedSchema& loaded,
                       std::span<const impl::LoadedSchema> accepted, std::vector<GeneratedFile>& files) {
  std::string origin;
  for (const std::string& file : options.files)
    origin += (origin.empty() ? "" : ", ") + text_of(path_of(file).filename());
  if (options.csharp) {
    const std::string stem = text_of(path_of(options.files.front()).stem());
    const csharp::Names names(*loaded.model, options.space, loaded.root_namespace, stem);
    files.push_back({".net.cs", csharp::write_source_file(loaded, accepted, names, origin)});
    return {};
  }
  if (options.typescript) {
    // Only a host needs the accepted schemas, and JavaScript has only a client.
    const typescript::Names names(*loaded.model, loaded.root_namespace);
    files.push_back({".net.js", typescript::write_module(loaded, names, origin)});
    files.push_back({".net.d.ts", typescript::write_declarations(loaded, names, origin)});
    return {};
  }
  const Spelling spelling(*loaded.model, options.space);
  if (impl::Error error = check_names(*loaded.model, spelling)) return error;
  files.push_back({".net.h", write_header(loaded, accepted, spelling, origin)});
  return {};
}

int generate(const Options& options) {
  const impl::LoadedSchema loaded = impl::load_schema_files(options.files, options.include_dirs);
  if (loaded.error) return report(loaded.error);
  std::vector<impl::LoadedSchema> checked;
  std::vector<impl::LoadedSchema> accepted;
  const bool compatible = load_older(*loaded.model, options.checked, checked);
  if (!load_older(*loaded.model, options.accepted, accepted) || !compatible) return kFailure;
  if (options.output.empty()) return 0;
  std::vector<std::string> read = loaded.files;
  for (const auto* all : {&checked, &accepted}) {
    for (const impl::LoadedSchema& older : *all) read.insert(read.end(), older.files.begin(), older.files.end());
  }
  std::vector<GeneratedFile> files;
  if (const impl::Error error = write_code(options, loaded, accepted, files)) return report(error);
  note_unplaced(*loaded.model);
  if (options.typescript) note_too_aligned_for_webassembly(*loaded.model);
  const auto destination = [&](const GeneratedFile& file) {
    return path_of(options.output) / path_of(options.files.front()).stem().concat(file.extension);
  };
  for (const GeneratedFile& file : files) {
    if (!write_file(destination(file), file.text)) return kFailure;
  }
  const fs::path output = destination(files.front());
  if (!options.depfile.empty() && !write_file(path_of(options.depfile), dependencies(output, read))) return kFailure;
  fmt::print("{}: fingerprint {:016x}\n", text_of(output.filename()), loaded.model->fingerprint);
  return 0;
}

int run(std::span<const std::string> args) {
  Options options;
  if (const std::string problem = read_options(args, options); !problem.empty()) {
    fmt::print(stderr, "replicate-gen: {}\n", problem);
    return kWrongUsage;
  }
  if (!options.help && !options.version) return generate(options);
  fmt::print("{}", options.help ? std::string(kHelp) : fmt::format("replicate-gen {}\n", rep_version()));
  return 0;
}

}  // namespace
}  // namespace replicate::generator

#ifdef _WIN32
// main's arguments would be in the user's code page, which cannot spell every path.
int wmain(int argc, wchar_t** argv) {
  std::vector<std::string> args;
  for (int i = 1; i < argc; ++i) args.push_back(replicate::impl::text_of(argv[i]));
  return replicate::generator::run(args);
}
#else
int main(int argc, char** argv) { return replicate::generator::run(std::vector<std::string>(argv + 1, argv + argc)); }
#endif
