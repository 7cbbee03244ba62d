// A film is a match as a file: its setup, and then every turn's inputs and hash. FilmRecorder writes one as play goes,
// and FilmPlayer reads one back. These interfaces keep the code that is generated from schemas/film.fbs out of the rest
// of the ring. Every error names the file.
#pragma once

#include <memory>
#include <string>

#include "base/error.h"
#include "ring/match.h"

namespace replicate::impl::ring {

class FilmWriter {
 public:
  virtual ~FilmWriter() = default;

  // Creates or empties the file. `input` must outlive the writer.
  static Error open(const std::string& path, const Type& input, std::unique_ptr<FilmWriter>& writer);

  // Call `begin` once, and then `add` for each turn in order.
  virtual void begin(const Match& match) = 0;
  virtual void add(const Turn& turn) = 0;
  // Hands what has been added to the system, so that it outlives the process.
  virtual Error flush() = 0;
  // Marks the film as complete, and flushes.
  virtual Error close() = 0;
};

class FilmReader {
 public:
  virtual ~FilmReader() = default;

  // Reads the start of the file. `input` must outlive the reader.
  static Error open(const std::string& path, const Type& input, std::unique_ptr<FilmReader>& reader);

  virtual const Match& match() const = 0;
  // Reads the next turn, or returns false at the end. `error` is then set if the rest of the film is cut off or
  // damaged.
  virtual bool next(Turn& turn, Error& error) = 0;
};

}  // namespace replicate::impl::ring
