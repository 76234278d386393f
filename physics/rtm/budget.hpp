// What a job's shots will take, and where their snapshots fit.
#pragma once

#include "physics/rtm/plan.hpp"

namespace lilliput::rtm {

/// Fills in the plan's grid, steps, memory and time, and throws an InputError if the job cannot
/// fit. The plan must already have its time step and bands.
void budget_modelling(const Problem& problem, const Survey& survey, Plan& plan);

/// The same, and chooses how snapshots are kept.
void budget_migration(const Problem& problem, const ImageOptions& options, const Survey& survey,
                      const Scratch& scratch, Plan& plan);

}  // namespace lilliput::rtm
