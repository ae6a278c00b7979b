# Gives an idempotent producer its id and epoch.
api InitProducerId key=22 versions=0-5 flexible=2+

request
  transactionalId       string?
  transactionTimeoutMs  int32
  producerId            int64 3+ default=-1
  producerEpoch         int16 3+ default=-1

response
  throttleTimeMs  int32
  errorCode       error
  producerId      int64 default=-1
  producerEpoch   int16
