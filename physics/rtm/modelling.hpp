// Forward modelling of a survey.
#pragma once

#include "core/timetable.hpp"
#include "physics/rtm/plan.hpp"
#include "physics/rtm/survey.hpp"

namespace lilliput::rtm {

/// Models every shot and hands its gather to `sink`. Throws RunError if a wavefield blows up.
void model_survey(const Problem& problem, const Plan& plan, const Survey& survey, GatherSink& sink,
                  Timetable& timetable);

}  // namespace lilliput::rtm
