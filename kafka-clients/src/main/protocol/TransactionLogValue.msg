# The state of a transactional id in __transaction_state.
record TransactionLogValue versions=0-1 flexible=1+
  producerId                        int64
  producerEpoch                     int16
  transactionTimeoutMs              int32
  transactionStatus                 int8
  transactionPartitions             []Topic?
    topic         string
    partitionIds  []int32
  transactionLastUpdateTimestampMs  int64
  transactionStartTimestampMs       int64
