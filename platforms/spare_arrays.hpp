// Arrays that are kept to be used again. A shot has dozens, and on a GPU to free one waits for the
// queues of all other workers.
#pragma once

#include <algorithm>
#include <any>
#include <mutex>
#include <string>
#include <vector>

#include "platforms/stream.hpp"

namespace lilliput {

/// For one thread and one queue, which then orders the old and the new use of an array.
class SpareArrays {
 public:
  /// Those of a worker of `SideBySide`, and null on other threads.
  static SpareArrays* own();

  /// An array with no initial value. It is spare again once it and its copies are gone.
  template <class View>
  View take(const std::string& label, std::size_t size) {
    const auto is_spare = [&](const std::any& item) {
      const View* const view = std::any_cast<View>(&item);
      return view != nullptr && view->use_count() == 1 && view->label() == label;
    };
    auto item = std::find_if(kept_.begin(), kept_.end(), is_spare);
    if (item == kept_.end()) item = kept_.emplace(item, View());
    View& view = std::any_cast<View&>(*item);
    if (view.size() <= size) {
      const std::lock_guard turn(Graph::recording());
      view = View();
      // Shots differ a little in size.
      view = View(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), size + size / 8 + 1);
    }
    return View(view, Kokkos::make_pair(std::size_t{0}, size));
  }

 private:
  std::vector<std::any> kept_;
};

}  // namespace lilliput
