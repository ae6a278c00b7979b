# A broker asks the controller for a block of producer ids.
api AllocateProducerIds key=67 versions=0 flexible=0+

request
  brokerId     int32
  brokerEpoch  int64 default=-1

response
  throttleTimeMs   int32
  errorCode        error
  producerIdStart  int64
  producerIdLen    int32
