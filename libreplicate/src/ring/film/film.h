// A match as a file, written as play goes.
#pragma once

#include <memory>
#include <string>

#include "base/error.h"
#include "ring/match.h"

namespace replicate::impl::ring {

// Errors name the file.
class FilmWriter {
 public:
  virtual ~FilmWriter() = default;

  // Creates or empties the file. `input` must outlive the writer.
  static Error open(const std::string& path, const Type& input, std::unique_ptr<FilmWriter>& writer);

  // Once, and then each turn in order.
  virtual void begin(const Match& match) = 0;
  virtual void add(const Turn& turn) = 0;
  // Hands what has been added to the system, so that it outlives the process.
  virtual Error flush() = 0;
  // Marks the film as whole, and flushes.
  virtual Error close() = 0;
};

class FilmReader {
 public:
  virtual ~FilmReader() = default;

  // Reads the start of the file. `input` must outlive the reader.
  static Error open(const std::string& path, const Type& input, std::unique_ptr<FilmReader>& reader);

  virtual const Match& match() const = 0;
  // False at the end, with an error if the film is cut short or damaged from there on.
  virtual bool next(Turn& turn, Error& error) = 0;
};

}  // namespace replicate::impl::ring
