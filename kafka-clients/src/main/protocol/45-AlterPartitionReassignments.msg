# Starts or cancels moves of partitions between brokers.
api AlterPartitionReassignments key=45 versions=0 flexible=0+

request
  timeoutMs  int32 default=60000
  topics     []Topic
    name        string
    partitions  []Partition
      partitionIndex  int32
      replicas        []int32? default=null

response
  throttleTimeMs  int32
  errorCode       error
  errorMessage    string?
  responses       []Topic
    name        string
    partitions  []Partition
      partitionIndex  int32
      errorCode       error
      errorMessage    string?
