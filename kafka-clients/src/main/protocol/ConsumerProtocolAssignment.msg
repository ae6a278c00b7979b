# What a consumer receives in SyncGroup.
record ConsumerProtocolAssignment versions=0-3
  assignedPartitions  []Topic
    topic       string
    partitions  []int32
  userData            bytes? default=null
