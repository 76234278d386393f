// A computational grid that suits the waves, in place of the one that the model came on.
#pragma once

#include <optional>

#include "physics/rtm/plan.hpp"

namespace lilliput::rtm {

/// How late, in periods, the top of the band may be by the end of the record. Traces are judged by
/// their waveforms, and an image by its depths.
inline constexpr double lag_for_modelling = 0.01;
inline constexpr double lag_for_migration = 0.05;

/// The coarsest grid over the model's extent on which the top of the band, at the slowest speed,
/// falls behind by no more than `lag` during the longest record. It is finer than
/// the model's if that is too coarse.
Grid grid_for_band(const Problem& problem, const Survey& survey,
                   const std::optional<double>& max_frequency, double lag);

/// Moves the model to another grid of the same extent, without detail that the grid would alias.
/// Its properties become stored ones, which are filtered as they are read.
void regrid(EarthModel& earth, const Grid& to);

/// Interpolates an image onto another grid of the same extent.
Volume regridded(const Volume& image, const Grid& from, const Grid& to);

}  // namespace lilliput::rtm
