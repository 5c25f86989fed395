#pragma once

#include <map>
#include <string>

#include "history/node_link.h"
#include "history/output_store.h"

namespace heliostat {

// Copies one attempt's outputs from its nodes into the store: every few seconds while the driver
// runs, since a pod may be lost at any time, and once more after the driver has ended.
// code/heliostat_outputs.py is the process on each node.
class OutputCopier {
 public:
  // Opens an attempt whose driver is about to start.
  OutputCopier(EventLoop& loop, OutputStore& store, AttemptId attempt);
  // Resumes an attempt that is already in the store.
  OutputCopier(EventLoop& loop, OutputStore& store, AttemptId attempt, Outputs stored);

  // Returns the link to a node, adding the node if it is new, or null if it is no longer needed.
  NodeLink* LinkTo(const std::string& id, const std::string& pod);

  // Begins the last copy. If `driver_started`, at least one node should have polled.
  void End(bool driver_started);
  // Returns at once unless the last copy is under way.
  Task<> AwaitLastCopy();
  bool is_closed() const { return is_closed_; }
  // Whether the attempt has ended and is known to have written nothing.
  bool wrote_nothing() const;

  // Stops the processes that remain on nodes to serve files that were not copied to the store.
  void DismissNodes();

  Outputs outputs() const;
  // Reads a chunk of a file from the store, or else from the node. Returns "" at the file's end.
  Async<std::string> Read(std::string node_id, std::string path, int64_t offset);

 private:
  struct Node {
    Node(EventLoop& loop, NodeOutputs known, Duration timeout)
        : outputs(std::move(known)), link(loop, timeout) {}

    NodeOutputs outputs;
    NodeLink link;
  };

  Task<> KeepCopying(Node& node);
  Task<> Close();
  // Returns false if a file changed or vanished while it was read.
  Async<bool> CopyChanges(Node& node, bool is_last);
  Async<> CopyFile(Node& node, const std::string& path, const OutputFile& file, bool is_last);
  void Discard(Node& node, const std::string& path);
  void Save(const Node& node);

  EventLoop& loop_;
  OutputStore& store_;
  AttemptId attempt_;
  std::map<std::string, Node> nodes_;
  Time all_polled_by_;  // After a restart of Heliostat, nodes need time to reconnect.
  bool has_ended_ = false;
  bool expects_node_ = false;
  bool is_closed_ = false;
  Signal changed_;
  TaskGroup copying_;
  TaskGroup closing_;
};

}  // namespace heliostat
