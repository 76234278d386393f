#include "io/job/job_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/error.hpp"
#include "io/files/input_file.hpp"
#include "io/files/names.hpp"

namespace lilliput::io {
namespace {

constexpr std::string_view setting_prefix = "--set ";

std::string place_of(const toml::source_region& region) {
  const std::string& source = *region.path;
  if (source.rfind(setting_prefix, 0) == 0) return source;
  return fmt::format("{}:{}:{}", source, region.begin.line, region.begin.column);
}

toml::table parse(const std::string& text, const std::string& source) {
  try {
    return toml::parse(std::string_view(text), std::string_view(source));
  } catch (const toml::parse_error& error) {
    throw InputError{
        error.source().path ? place_of(error.source()) : source,
        fmt::format("this is not valid TOML: {}", error.description()),
        "save the job as UTF-8, with lines of key = value: text in \"quotes\", numbers "
        "as 0.5, lists in [ ], true and false in lower case"};
  }
}

std::string spelling(const toml::node& node) {
  constexpr std::size_t longest = 60;
  if (node.is_table()) return "a table";
  if (node.is_array()) return "a list";
  if (node.is_string()) return '"' + node.value_or(std::string()).substr(0, longest) + '"';
  if (node.is_floating_point()) return fmt::format("{}", node.value_or(0.0));
  std::ostringstream text;
  text << toml::node_view<const toml::node>(node);
  return text.str();
}

/// A setting is one line of TOML, but for this: a value that TOML cannot read is text.
toml::table parse_setting(const std::string& setting) {
  const std::string source = std::string(setting_prefix) + setting;
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos || setting.find('.') > equals ||
      setting.find('\n') != std::string::npos) {
    throw InputError{source, "this is not of the form section.key=value",
                     "write it as in --set solver.order=12"};
  }
  const std::string value = setting.substr(equals + 1);
  const bool is_bare =
      value.find_first_of("[{\"'") != value.find_first_not_of(' ') || value.empty();
  std::ostringstream quoted;
  quoted << setting.substr(0, equals + 1) << toml::value<std::string>(value);
  if (is_bare && value.find('#') != std::string::npos) return parse(quoted.str(), source);
  try {
    return parse(setting, source);
  } catch (const InputError&) {
    if (!is_bare) throw;
    return parse(quoted.str(), source);
  }
}

/// Follows the setting's dotted key as far as the job has tables, and puts the rest there.
void apply(toml::table& setting, toml::table& job) {
  for (auto&& [name, node] : setting) {
    toml::table* inner = node.as_table();
    toml::table* existing = job.get_as<toml::table>(name.str());
    if (inner != nullptr && !inner->is_inline() && existing != nullptr) {
      apply(*inner, *existing);
    } else {
      job.insert_or_assign(name, std::move(node));
    }
  }
}

std::string suggestion(std::string_view typed, const std::vector<std::string_view>& names) {
  const std::string lower = lower_case(typed);
  const auto closest = std::min_element(names.begin(), names.end(), [&](auto a, auto b) {
    return edit_distance(lower, a) < edit_distance(lower, b);
  });
  if (edit_distance(lower, *closest) <= std::min<std::size_t>(2, closest->size() / 3)) {
    return fmt::format("did you mean {}?", *closest);
  }
  return fmt::format("use one of: {}", fmt::join(names, ", "));
}

}  // namespace

std::string Entry::place() const {
  const bool has_place = nearest_ != job_->root().node_ && nearest_->source().path;
  return has_place ? place_of(nearest_->source()) : job_->path().string();
}

void Entry::refuse(const std::string& cause, const std::string& remedy) const {
  throw InputError{place(), cause, remedy};
}

void Entry::expect(bool is_right, std::string_view kind) const {
  if (node_ == nullptr) refuse(key_ + " is missing", fmt::format("add it, as {}", kind));
  if (is_right) return;
  refuse(fmt::format("{} cannot be {}", key_, spelling(*node_)), fmt::format("make it {}", kind));
}

Entry Entry::operator[](std::string_view name) const {
  if (node_ != nullptr) expect(is_table(), "a table of keys");
  return {*job_, key_.empty() ? std::string(name) : fmt::format("{}.{}", key_, name),
          node_ != nullptr ? node_->as_table()->get(name) : nullptr, nearest_};
}

void Entry::allow_only(const std::vector<std::string_view>& names) const {
  if (node_ == nullptr) return;
  expect(is_table(), "a table of keys");
  for (const auto& [name, node] : *node_->as_table()) {
    if (std::find(names.begin(), names.end(), name.str()) != names.end()) continue;
    const Entry unknown = (*this)[name.str()];
    throw InputError{name.source().path ? place_of(name.source()) : unknown.place(),
                     fmt::format("unknown {} {}", key_.empty() ? "section" : "key", unknown.key()),
                     suggestion(name.str(), names)};
  }
}

std::vector<Entry> Entry::items() const {
  if (!is_list()) return {*this};
  std::vector<Entry> entries;
  for (const toml::node& item : *node_->as_array()) entries.push_back({*job_, key_, &item, node_});
  return entries;
}

double Entry::number() const {
  const double value = node_ != nullptr && node_->is_number() ? node_->value_or(NAN + 0.0) : NAN;
  expect(std::isfinite(value), "a finite number");
  return value;
}

double Entry::positive() const {
  expect(number() > 0, "a positive number");
  return number();
}

double Entry::not_negative() const {
  expect(number() >= 0, "zero or more");
  return number();
}

int Entry::integer(int least, int most) const {
  const double value = node_ != nullptr && node_->is_number() ? node_->value_or(NAN + 0.0) : NAN;
  expect(value >= least && value <= most && value == std::floor(value),
         fmt::format("a whole number from {} to {}", least, most));
  return static_cast<int>(value);
}

bool Entry::flag() const {
  expect(node_ != nullptr && node_->is_boolean(), "true or false, without quotes");
  return node_->value_or(false);
}

std::string Entry::text() const {
  expect(is_text(), "text in quotes");
  return node_->value_or(std::string());
}

std::filesystem::path Entry::path() const {
  const std::string name = text();
  expect(!name.empty() && name.find('\0') == std::string::npos, "the name of a file");
  return job_->path().parent_path() / name;
}

void Entry::add_to(Fingerprint& fingerprint, const std::vector<std::string_view>& except) const {
  if (node_ == nullptr) return;
  if (is_table()) {
    for (const auto& [name, node] : *node_->as_table()) {
      const Entry entry = (*this)[name.str()];
      if (std::find(except.begin(), except.end(), entry.key()) != except.end()) continue;
      if (!entry.is_table()) fingerprint.add(entry.key());
      entry.add_to(fingerprint, except);
    }
  } else if (is_list()) {
    for (const Entry& item : items()) item.add_to(fingerprint);
  } else if (node_->is_number()) {
    fingerprint.add(node_->value_or(0.0));
  } else {
    fingerprint.add(is_text() ? text() : spelling(*node_));
  }
}

std::size_t Entry::index_among(const std::vector<std::string_view>& names) const {
  const auto found = std::find(names.begin(), names.end(), lower_case(text()));
  if (found == names.end()) {
    refuse(fmt::format("{} cannot be {}", key_, spelling(*node_)), suggestion(text(), names));
  }
  return found - names.begin();
}

JobFile::JobFile(std::filesystem::path path, std::vector<std::string> settings)
    : path_(std::move(path)), settings_(std::move(settings)) {
  text_ = read_file(path_, {64, "a job file"});
  table_ = parse(text_, path_.string());
  for (const std::string& setting : settings_) {
    toml::table parsed = parse_setting(setting);
    apply(parsed, table_);
  }
}

Entry JobFile::operator[](std::string_view key) const {
  const std::size_t dot = key.rfind('.');
  return dot == std::string_view::npos ? root()[key]
                                       : (*this)[key.substr(0, dot)][key.substr(dot + 1)];
}

}  // namespace lilliput::io
