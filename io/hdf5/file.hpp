// The little of HDF5 that we need: arrays of float, double or std::int64_t, and attributes.
// Threads take turns in the library, so each may use files of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lilliput::io::hdf5 {

using Shape = std::vector<std::size_t>;

/// A box within a dataset.
struct Block {
  Shape first;
  Shape count;
};

/// By its extension, in any case.
bool has_hdf5_name(const std::filesystem::path& path);

/// Owns one of the library's identifiers, which is negative after a failed call.
class Handle {
 public:
  explicit Handle(std::int64_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { close(); }

  [[nodiscard]] std::int64_t id() const { return id_; }
  [[nodiscard]] bool valid() const { return id_ >= 0; }
  /// False if the library failed.
  bool close();

 private:
  std::int64_t id_;
};

/// Every failure is an InputError. Objects are named by their paths, such as "/fields/vp".
class Reader {
 public:
  explicit Reader(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::vector<std::string> datasets() const;
  [[nodiscard]] Shape shape(const std::string& dataset) const;
  /// Converts from any integer or floating-point type, in either byte order.
  template <class Value = float>
  [[nodiscard]] std::vector<Value> read(const std::string& dataset) const;
  template <class Value>
  void read(const std::string& dataset, const Block& block, Value* values) const;
  /// A numeric attribute; empty if there is none.
  [[nodiscard]] std::vector<double> numbers(const std::string& object, const char* name) const;
  [[nodiscard]] std::optional<std::int64_t> integer(const std::string& object,
                                                    const char* name) const;

 private:
  [[nodiscard]] std::int64_t open_dataset(const std::string& dataset) const;

  std::filesystem::path path_;
  Handle file_;
};

/// Writes little-endian types on every machine. Every failure is a RunError.
class Writer {
 public:
  explicit Writer(std::filesystem::path path);

  /// A dataset that is then written block by block.
  template <class Value>
  void create(const std::string& dataset, const Shape& shape);
  template <class Value>
  void fill(const std::string& dataset, const Block& block, const Value* values);

  /// A whole dataset at once.
  template <class Value>
  void write(const std::string& dataset, const Shape& shape, const Value* values) {
    create<Value>(dataset, shape);
    fill(dataset, {Shape(shape.size()), shape}, values);
  }
  template <class Value>
  void write(const std::string& dataset, const std::vector<Value>& values) {
    write(dataset, {values.size()}, values.data());
  }
  void set(const std::string& object, const char* name, const std::vector<double>& numbers);
  void set(const std::string& object, const char* name, const std::string& utf8);
  void set(const std::string& object, const char* name, std::int64_t number);
  void close();

 private:
  void check(bool succeeded) const;
  void attach(const std::string& object, const char* name, const Handle& space,
              std::int64_t file_type, std::int64_t memory_type, const void* data);

  std::filesystem::path path_;
  Handle file_;
};

}  // namespace lilliput::io::hdf5
