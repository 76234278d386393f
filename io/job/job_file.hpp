// A TOML job file with its overrides, whose every value knows where it was written.
#pragma once

#include <toml++/toml.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/files/fingerprint.hpp"

namespace lilliput::io {

class JobFile;

/// A key of the job and its value, if it has one. Each accessor throws InputError if the value is
/// missing or of another kind.
class Entry {
 public:
  explicit operator bool() const { return node_ != nullptr; }
  [[nodiscard]] const std::string& key() const { return key_; }
  /// Such as "job.toml:24:6". That of a missing key is its table's.
  [[nodiscard]] std::string place() const;
  [[noreturn]] void refuse(const std::string& cause, const std::string& remedy) const;

  [[nodiscard]] bool is_text() const { return node_ != nullptr && node_->is_string(); }
  [[nodiscard]] bool is_list() const { return node_ != nullptr && node_->is_array(); }
  [[nodiscard]] bool is_table() const { return node_ != nullptr && node_->is_table(); }

  /// Of a table; a table that is missing counts as empty.
  Entry operator[](std::string_view name) const;
  void allow_only(const std::vector<std::string_view>& names) const;

  /// Of a list. Any other value counts as a list of one.
  [[nodiscard]] std::vector<Entry> items() const;

  [[nodiscard]] double number() const;  ///< finite; may be written as an integer
  [[nodiscard]] double positive() const;
  [[nodiscard]] double not_negative() const;
  [[nodiscard]] int integer(int least, int most = INT32_MAX) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::filesystem::path path() const;  ///< text, relative to the job file

  /// Adds the value, but for the keys named. How it is spelt and ordered in the file does not
  /// count.
  void add_to(Fingerprint& fingerprint, const std::vector<std::string_view>& except = {}) const;

  template <class Choice>
  [[nodiscard]] Choice choice(
      std::initializer_list<std::pair<std::string_view, Choice>> choices) const {
    std::vector<std::string_view> names;
    for (const auto& [name, value] : choices) names.push_back(name);
    return choices.begin()[index_among(names)].second;
  }

 private:
  friend JobFile;
  Entry(const JobFile& job, std::string key, const toml::node* node, const toml::node* nearest)
      : job_(&job), key_(std::move(key)), node_(node), nearest_(node != nullptr ? node : nearest) {}

  void expect(bool is_right, std::string_view kind) const;
  [[nodiscard]] std::size_t index_among(const std::vector<std::string_view>& names) const;

  const JobFile* job_;
  std::string key_;
  const toml::node* node_;
  const toml::node* nearest_;  ///< this node, or the closest table around it that exists
};

class JobFile {
 public:
  /// Each of `settings` is "section.key=value".
  JobFile(std::filesystem::path path, std::vector<std::string> settings);
  JobFile(const JobFile&) = delete;
  JobFile& operator=(const JobFile&) = delete;

  [[nodiscard]] Entry root() const { return {*this, "", &table_, nullptr}; }
  /// `key` is dotted, such as "solver.dt".
  Entry operator[](std::string_view key) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<std::string>& settings() const { return settings_; }

 private:
  std::filesystem::path path_;
  std::vector<std::string> settings_;
  std::string text_;
  toml::table table_;
};

}  // namespace lilliput::io
