#include "physics/rtm/modelling.hpp"

#include "core/runtime.hpp"
#include "physics/rtm/wavefield.hpp"

namespace lilliput::rtm {

void model_shot(const Problem& problem, const Plan& plan, Gather& gather, WorkDone& work,
                Timetable& timetable) {
  start_back_end();
  const auto preparing = timetable.time("preparing shots");
  const Propagator propagator(problem, plan, gather.geometry, gather.time);
  const Emitter source(propagator, gather.geometry.source);
  const Recorder receivers(propagator, gather.geometry.receivers);
  Wavefield wave(propagator, work, timetable);
  {
    const auto propagating = timetable.time("forward propagation");
    const Clock& clock = propagator.clock;
    for (int level = clock.stride; level <= clock.steps; level += clock.stride) {
      wave.run_to(level, source);
      receivers.record(level, wave.pressure());
    }
    wave.finish();
  }
  const auto resampling = timetable.time("resampling traces");
  gather.samples = receivers.traces(gather.time, source.unit());
}

void model_survey(const Problem& problem, const Plan& plan, const Survey& survey, GatherSink& sink,
                  Timetable& timetable) {
  WorkDone work;
  for (std::size_t shot = 0; shot < survey.shots(); ++shot) {
    Gather gather{survey.geometry(shot), survey.time(shot), {}};
    model_shot(problem, plan, gather, work, timetable);
    sink.write(shot, gather);
  }
}

}  // namespace lilliput::rtm
