# Adds a group's offsets partition to a producer's transaction.
api AddOffsetsToTxn key=25 versions=0-4 flexible=3+

request
  transactionalId  string
  producerId       int64
  producerEpoch    int16
  groupId          string

response
  throttleTimeMs  int32
  errorCode       error
