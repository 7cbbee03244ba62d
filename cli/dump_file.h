// The file that --dump names. The server and the client tool write their objects to it as a run ends, so that the two
// can be compared.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <replicate/base.h>

namespace replicate::cli {

// Each object is a line of JSON: {"id":"…","type":"…","fields":{…}}. A dump of several clients adds "bot".
class DumpFile {
 public:
  // Opens the file at once, so that a bad path fails before the run and not after it. Throws on failure.
  explicit DumpFile(std::string path);

  void add(rep_id id, std::string_view type, std::string_view fields, std::optional<std::size_t> bot = {});
  // Throws unless everything was written.
  void close();

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace replicate::cli
