#include "platforms/stream.hpp"

#include "platforms/cuda/check.hpp"

namespace lilliput {
namespace {

std::shared_ptr<void> create_stream(Stream::Priority priority) {
  int normal = 0;
  int urgent = 0;
  check(cudaDeviceGetStreamPriorityRange(&normal, &urgent), "list stream priorities");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking,
                                     priority == Stream::Priority::urgent ? urgent : normal),
        "create a stream");
  return {stream, cudaStreamDestroy};
}

cudaEvent_t event_of(const std::shared_ptr<void>& handle) {
  return static_cast<cudaEvent_t>(handle.get());
}

std::shared_ptr<CUgraph_st> capture(cudaStream_t stream, const std::function<void()>& launches) {
  const std::lock_guard turn(Graph::recording());
  // Relaxed: other host threads go on copying and waiting meanwhile.
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), "start recording a graph");
  cudaGraph_t graph = nullptr;
  try {
    launches();
  } catch (...) {
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
    throw;
  }
  check(cudaStreamEndCapture(stream, &graph), "record a graph");
  return {graph, cudaGraphDestroy};
}

}  // namespace

Stream::Stream(Priority priority)
    : handle_(create_stream(priority)), exec_(static_cast<cudaStream_t>(handle_.get())) {}

void copy_bytes(const Exec& exec, void* to, const void* from, std::size_t size) {
  if (size == 0) return;
  check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, exec.cuda_stream()), "copy an array");
}

Event::Event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
  handle_.reset(event, cudaEventDestroy);
}

void Event::record(const Exec& exec) const {
  check(cudaEventRecord(event_of(handle_), exec.cuda_stream()), "record an event");
}

void Event::hold(const Exec& exec) const {
  check(cudaStreamWaitEvent(exec.cuda_stream(), event_of(handle_), 0), "order two streams");
}

void Event::wait() const { check(cudaEventSynchronize(event_of(handle_)), "finish its work"); }

bool Event::reached() const {
  const cudaError_t status = cudaEventQuery(event_of(handle_));
  if (status != cudaErrorNotReady) check(status, "finish its work");
  return status == cudaSuccess;
}

Graph::Graph(const Exec& exec, std::function<void()> launches) {
  cudaStream_t stream = exec.cuda_stream();
  cudaGraphExec_t instance = nullptr;
  check(cudaGraphInstantiateWithFlags(&instance, capture(stream, launches).get(),
                                      cudaGraphInstantiateFlagUseNodePriority),
        "prepare a graph");
  // `launches` is kept, because its captures may own the arrays that the graph points to.
  replay_ = [stream, owner = std::move(launches),
             graph = std::shared_ptr<CUgraphExec_st>(instance, cudaGraphExecDestroy)] {
    check(cudaGraphLaunch(graph.get(), stream), "replay a graph");
  };
}

}  // namespace lilliput
