#include "engine/world/batch_memory.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"

namespace airlane {
namespace {

std::vector<RefusedEdit> FirstRefusals(const EditResult& result) {
  const auto first =
      std::span(result.refused)
          .first(std::min(result.refused.size(), limits::kRememberedRefusals));
  return {first.begin(), first.end()};
}

}  // namespace

Receipts ReceiptsFor(const EditBatch& batch, const EditResult& result) {
  Receipts receipts;
  if (batch.key != 0) {
    receipts.batches.push_back(
        {batch.key, result.revision, FirstRefusals(result)});
  }
  if (batch.order.sender != 0) receipts.senders.push_back(batch.order);
  return receipts;
}

std::optional<BatchMemory::Outcome> BatchMemory::Find(
    const EditBatch& batch) const {
  if (const auto known = outcomes_.find(batch.key); known != outcomes_.end()) {
    return known->second;
  }
  const auto sender = senders_.find(batch.order.sender);
  if (sender == senders_.end() ||
      sender->second.sequence < batch.order.sequence) {
    return std::nullopt;
  }
  return absl::FailedPreconditionError(
      absl::StrCat("batch ", batch.order.sequence,
                   " came too late: the world has had batch ",
                   sender->second.sequence, " of the same sender"));
}

void BatchMemory::AddRefusal(const EditBatch& batch, Outcome outcome) {
  if (outcome.ok()) outcome->refused = FirstRefusals(*outcome);
  AddOutcome(batch.key, std::move(outcome));
  if (batch.order.sender != 0) AddSender(batch.order);
}

void BatchMemory::Add(const Receipts& receipts) {
  for (const AppliedBatch& batch : receipts.batches) {
    AddOutcome(batch.key, EditResult{.revision = batch.revision,
                                     .refused = batch.refused});
  }
  for (const SendOrder& order : receipts.senders) AddSender(order);
}

Receipts BatchMemory::ToReceipts() const {
  Receipts receipts;
  for (const uint64_t key : keys_) {
    const Outcome& outcome = outcomes_.at(key);
    if (outcome.ok() && outcome->applied) {
      receipts.batches.push_back({key, outcome->revision, outcome->refused});
    }
  }
  for (const auto& [use, sender] : senders_by_use_) {
    receipts.senders.push_back({sender, senders_.at(sender).sequence});
  }
  return receipts;
}

void BatchMemory::AddOutcome(uint64_t key, Outcome outcome) {
  if (outcome.ok()) outcome->repeated = true;
  if (key == 0 || !outcomes_.insert_or_assign(key, std::move(outcome)).second) {
    return;
  }
  keys_.push_back(key);
  if (keys_.size() > limits::kRememberedBatches) {
    outcomes_.erase(keys_.front());
    keys_.pop_front();
  }
}

void BatchMemory::AddSender(const SendOrder& order) {
  Sender& sender = senders_[order.sender];
  senders_by_use_.erase(sender.last_use);
  sender = {std::max(sender.sequence, order.sequence), ++uses_};
  senders_by_use_[uses_] = order.sender;
  if (senders_.size() > limits::kRememberedSenders) {
    senders_.erase(senders_by_use_.begin()->second);
    senders_by_use_.erase(senders_by_use_.begin());
  }
}

}  // namespace airlane
