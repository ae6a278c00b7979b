# Shows the producers that a partition remembers.
api DescribeProducers key=61 versions=0 flexible=0+

request
  topics  []Topic
    name              string
    partitionIndexes  []int32

response
  throttleTimeMs  int32
  topics          []Topic
    name        string
    partitions  []Partition
      partitionIndex   int32
      errorCode        error
      errorMessage     string? default=null
      activeProducers  []Producer
        producerId             int64
        producerEpoch          int32
        lastSequence           int32 default=-1
        lastTimestamp          int64 default=-1
        coordinatorEpoch       int32
        currentTxnStartOffset  int64 default=-1
