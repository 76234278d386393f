#include "io/hdf5/file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hdf5.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <type_traits>
#include <utility>

#include "core/error.hpp"
#include "core/large_vector.hpp"
#include "io/files/names.hpp"
#include "io/files/open_file.hpp"

namespace lilliput::io::hdf5 {
namespace {

static_assert(std::is_same_v<hid_t, std::int64_t>, "HDF5 1.10 or later is needed");

/// Most builds of the library are not safe for threads.
[[nodiscard]] std::unique_lock<std::recursive_mutex> take_turn() {
  static std::recursive_mutex library;
  return std::unique_lock(library);
}

/// Stops the library from printing its own stack of errors, and from closing files at exit, where
/// it crashes on one that a full disk kept it from closing before.
void prepare_library() {
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

/// The innermost cause of the last failure.
std::string last_error() {
  const auto turn = take_turn();
  std::string cause;
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  // A failed system call comes with the time, addresses and offsets; only its message is of use.
  constexpr std::string_view lead = "error message = '";
  const std::size_t found = cause.find(lead);
  if (found == std::string::npos) return cause;
  const std::size_t first = found + lead.size();
  return cause.substr(first, cause.find('\'', first) - first);
}

hid_t open_for_reading(const std::filesystem::path& path) {
  OpenFile::for_reading(path);  // says why a file cannot be opened better than the library does
  const auto turn = take_turn();
  prepare_library();
  return H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
}

hid_t create_file(const std::filesystem::path& path) {
  const auto turn = take_turn();
  prepare_library();
  return H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
}

struct Types {
  hid_t in_file;
  hid_t in_memory;
};

template <class Value>
Types types_of() {
  if constexpr (std::is_same_v<Value, float>) return {H5T_IEEE_F32LE, H5T_NATIVE_FLOAT};
  if constexpr (std::is_same_v<Value, double>) return {H5T_IEEE_F64LE, H5T_NATIVE_DOUBLE};
  return {H5T_STD_I64LE, H5T_NATIVE_INT64};
}

hid_t space_of(const Shape& sizes) {
  const std::vector<hsize_t> shape(sizes.begin(), sizes.end());
  return H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr);
}

hid_t space_of(const Block& block, const Handle& dataset) {
  const std::vector<hsize_t> first(block.first.begin(), block.first.end());
  const std::vector<hsize_t> count(block.count.begin(), block.count.end());
  const hid_t space = H5Dget_space(dataset.id());
  H5Sselect_hyperslab(space, H5S_SELECT_SET, first.data(), nullptr, count.data(), nullptr);
  return space;
}

/// `depth` bounds the walk, as links can form a loop.
void list_datasets(hid_t file, const std::string& group, int depth,
                   std::vector<std::string>& found) {
  constexpr std::size_t most = 100;
  H5G_info_t info{};
  if (depth == 0 || H5Gget_info_by_name(file, group.c_str(), &info, H5P_DEFAULT) < 0) return;
  for (hsize_t n = 0; n < std::min<hsize_t>(info.nlinks, most) && found.size() < most; ++n) {
    std::string name(1024, '\0');
    H5Lget_name_by_idx(file, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, n, name.data(), name.size(),
                       H5P_DEFAULT);
    const std::string path = group + name.substr(0, name.find('\0'));
    const Handle object(H5Oopen(file, path.c_str(), H5P_DEFAULT));
    if (H5Iget_type(object.id()) == H5I_DATASET) found.push_back(path);
    if (H5Iget_type(object.id()) == H5I_GROUP) list_datasets(file, path + "/", depth - 1, found);
  }
}

}  // namespace

bool has_hdf5_name(const std::filesystem::path& path) {
  return has_extension(path, {".h5", ".hdf5", ".hdf", ".he5"});
}

bool Handle::close() {
  const auto turn = take_turn();
  return !valid() || H5Idec_ref(std::exchange(id_, -1)) >= 0;
}

Reader::Reader(std::filesystem::path path)
    : path_(std::move(path)), file_(open_for_reading(path_)) {
  if (file_.valid()) return;
  throw InputError{path_.string(), "cannot read this file as HDF5: " + last_error(),
                   "check that it is HDF5, whole, and not being written"};
}

std::vector<std::string> Reader::datasets() const {
  const auto turn = take_turn();
  std::vector<std::string> found;
  list_datasets(file_.id(), "/", 3, found);
  return found;
}

std::int64_t Reader::open_dataset(const std::string& dataset) const {
  const hid_t id = H5Dopen2(file_.id(), dataset.c_str(), H5P_DEFAULT);
  if (id >= 0) return id;
  throw InputError{path_.string(),
                   dataset.empty() ? "no dataset is named" : "there is no dataset " + dataset,
                   fmt::format("write \"{}:/dataset\" with one of: {}", path_.filename().string(),
                               fmt::join(datasets(), ", "))};
}

Shape Reader::shape(const std::string& dataset) const {
  const auto turn = take_turn();
  const Handle data(open_dataset(dataset));
  const Handle space(H5Dget_space(data.id()));
  std::vector<hsize_t> sizes(std::max(H5Sget_simple_extent_ndims(space.id()), 0));
  H5Sget_simple_extent_dims(space.id(), sizes.data(), nullptr);
  return {sizes.begin(), sizes.end()};
}

template <class Value>
std::vector<Value> Reader::read(const std::string& dataset) const {
  const Shape all = shape(dataset);
  std::vector<Value> values = large_vector<Value>(std::accumulate(
      all.begin(), all.end(), std::size_t{all.empty() ? 0U : 1U}, std::multiplies<>()));
  if (!values.empty()) read(dataset, {Shape(all.size()), all}, values.data());
  return values;
}

template <class Value>
void Reader::read(const std::string& dataset, const Block& block, Value* values) const {
  const auto turn = take_turn();
  const Handle data(open_dataset(dataset));
  const Handle in_memory(space_of(block.count));
  const Handle in_file(space_of(block, data));
  if (H5Dread(data.id(), types_of<Value>().in_memory, in_memory.id(), in_file.id(), H5P_DEFAULT,
              values) < 0) {
    throw InputError{fmt::format("{}:{}", path_.string(), dataset),
                     "cannot read this dataset as numbers: " + last_error(),
                     "store plain integers or floats, with no filter but gzip"};
  }
}

std::vector<double> Reader::numbers(const std::string& object, const char* name) const {
  const auto turn = take_turn();
  constexpr hssize_t most = 1 << 16;
  const Handle attribute(
      H5Aopen_by_name(file_.id(), object.c_str(), name, H5P_DEFAULT, H5P_DEFAULT));
  if (!attribute.valid()) return {};
  const Handle space(H5Aget_space(attribute.id()));
  const hssize_t count = H5Sget_simple_extent_npoints(space.id());
  if (count < 1 || count > most) return {};
  std::vector<double> values(count);
  if (H5Aread(attribute.id(), H5T_NATIVE_DOUBLE, values.data()) < 0) return {};
  return values;
}

std::optional<std::int64_t> Reader::integer(const std::string& object, const char* name) const {
  const std::vector<double> values = numbers(object, name);
  if (values.size() != 1 || !(std::abs(values[0]) <= 0x1p53)) return std::nullopt;
  return static_cast<std::int64_t>(values[0]);
}

Writer::Writer(std::filesystem::path path) : path_(std::move(path)), file_(create_file(path_)) {
  check(file_.valid());
}

void Writer::check(bool succeeded) const {
  if (succeeded) return;
  throw RunError{path_.string(), "cannot write: " + last_error(), "check the space on the disk"};
}

template <class Value>
void Writer::create(const std::string& dataset, const Shape& shape) {
  const auto turn = take_turn();
  const Handle space(space_of(shape));
  const Handle options(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(options.id(), false);  // so that equal results are equal files
  Handle data(H5Dcreate2(file_.id(), dataset.c_str(), types_of<Value>().in_file, space.id(),
                         H5P_DEFAULT, options.id(), H5P_DEFAULT));
  check(data.valid() && data.close());
}

template <class Value>
void Writer::fill(const std::string& dataset, const Block& block, const Value* values) {
  const auto turn = take_turn();
  Handle data(H5Dopen2(file_.id(), dataset.c_str(), H5P_DEFAULT));
  const Handle in_memory(space_of(block.count));
  const Handle in_file(space_of(block, data));
  check(H5Dwrite(data.id(), types_of<Value>().in_memory, in_memory.id(), in_file.id(), H5P_DEFAULT,
                 values) >= 0);
  check(data.close());
}

void Writer::attach(const std::string& object, const char* name, const Handle& space,
                    std::int64_t file_type, std::int64_t memory_type, const void* data) {
  const Handle attribute(H5Acreate_by_name(file_.id(), object.c_str(), name, file_type, space.id(),
                                           H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  check(attribute.valid() && H5Awrite(attribute.id(), memory_type, data) >= 0);
}

void Writer::set(const std::string& object, const char* name, const std::vector<double>& numbers) {
  const auto turn = take_turn();
  attach(object, name, Handle(space_of(Shape{numbers.size()})), H5T_IEEE_F64LE, H5T_NATIVE_DOUBLE,
         numbers.data());
}

void Writer::set(const std::string& object, const char* name, const std::string& utf8) {
  const auto turn = take_turn();
  // Of variable length, since a fixed one is limited to 64 kB.
  const Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type.id(), H5T_VARIABLE);
  H5Tset_cset(type.id(), H5T_CSET_UTF8);
  const char* text = utf8.c_str();
  attach(object, name, Handle(H5Screate(H5S_SCALAR)), type.id(), type.id(),
         static_cast<const void*>(&text));
}

void Writer::set(const std::string& object, const char* name, std::int64_t number) {
  const auto turn = take_turn();
  attach(object, name, Handle(H5Screate(H5S_SCALAR)), H5T_STD_I64LE, H5T_NATIVE_INT64, &number);
}

void Writer::close() {
  const auto turn = take_turn();
  check(file_.close());
}

template std::vector<float> Reader::read(const std::string&) const;
template std::vector<double> Reader::read(const std::string&) const;
template std::vector<std::int64_t> Reader::read(const std::string&) const;
template void Reader::read(const std::string&, const Block&, float*) const;
template void Reader::read(const std::string&, const Block&, std::int64_t*) const;
template void Writer::create<float>(const std::string&, const Shape&);
template void Writer::create<double>(const std::string&, const Shape&);
template void Writer::create<std::int64_t>(const std::string&, const Shape&);
template void Writer::fill(const std::string&, const Block&, const float*);
template void Writer::fill(const std::string&, const Block&, const double*);
template void Writer::fill(const std::string&, const Block&, const std::int64_t*);

}  // namespace lilliput::io::hdf5
