# What a consumer sends in JoinGroup.
record ConsumerProtocolSubscription versions=0-3
  topics           []string
  userData         bytes? default=null
  ownedPartitions  []Topic 1+
    topic       string
    partitions  []int32
  generationId     int32 2+ default=-1
  rackId           string? 3+ default=null
