# Deletes some of a group's offsets.
api OffsetDelete key=47 versions=0

request
  groupId  string
  topics   []Topic
    name        string
    partitions  []Partition
      partitionIndex  int32

response
  errorCode       error
  throttleTimeMs  int32
  topics          []Topic
    name        string
    partitions  []Partition
      partitionIndex  int32
      errorCode       error
