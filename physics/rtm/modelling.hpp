// Forward modelling of a survey.
#pragma once

#include "core/timetable.hpp"
#include "physics/rtm/plan.hpp"
#include "physics/rtm/survey.hpp"
#include "physics/rtm/work_done.hpp"

namespace lilliput::rtm {

/// Fills in the samples of a gather whose geometry and time axis are set. Throws RunError if the
/// wavefield blows up.
void model_shot(const Problem& problem, const Plan& plan, Gather& gather, WorkDone& work,
                Timetable& timetable);

/// Models every shot in turn and hands its gather to `sink`.
void model_survey(const Problem& problem, const Plan& plan, const Survey& survey, GatherSink& sink,
                  Timetable& timetable);

}  // namespace lilliput::rtm
