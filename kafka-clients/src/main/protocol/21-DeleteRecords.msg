# Moves the start of partitions forward.
api DeleteRecords key=21 versions=0-2 flexible=2+

request
  topics     []Topic
    name        string
    partitions  []Partition
      partitionIndex  int32
      offset          int64
  timeoutMs  int32

response
  throttleTimeMs  int32
  topics          []Topic
    name        string
    partitions  []Partition
      partitionIndex  int32
      lowWatermark    int64
      errorCode       error
