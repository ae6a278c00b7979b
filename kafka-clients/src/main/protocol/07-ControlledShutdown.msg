# A stopping broker asks the controller to move its leaderships away.
api ControlledShutdown key=7 versions=0-3 flexible=3+

request
  brokerId     int32
  brokerEpoch  int64 2+ default=-1

response
  errorCode            error
  remainingPartitions  []Partition
    topicName       string
    partitionIndex  int32
