# Lists the transactional ids that a broker coordinates.
api ListTransactions key=66 versions=0-1 flexible=0+

request
  stateFilters       []string
  producerIdFilters  []int64
  durationFilter     int64 1+ default=-1

response
  throttleTimeMs       int32
  errorCode            error
  unknownStateFilters  []string
  transactionStates    []Transaction
    transactionalId   string
    producerId        int64
    transactionState  string
