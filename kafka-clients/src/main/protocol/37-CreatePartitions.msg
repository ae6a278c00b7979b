# Adds partitions to topics.
api CreatePartitions key=37 versions=0-3 flexible=2+

request
  topics        []Topic
    name         string
    count        int32
    assignments  []Assignment?
      brokerIds  []int32
  timeoutMs     int32
  validateOnly  bool

response
  throttleTimeMs  int32
  results         []Topic
    name          string
    errorCode     error
    errorMessage  string? default=null
