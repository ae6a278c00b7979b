# Commits or aborts a transaction.
api EndTxn key=26 versions=0-4 flexible=3+

request
  transactionalId  string
  producerId       int64
  producerEpoch    int16
  committed        bool

response
  throttleTimeMs  int32
  errorCode       error
